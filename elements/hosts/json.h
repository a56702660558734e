// Writes JSON. The model never reads any, and a library would be one more package to install before
// the first build. It would also refuse the bytes of a path that is not UTF-8, which pass here.
#pragma once

#include <array>
#include <charconv>
#include <map>
#include <string>
#include <type_traits>
#include <variant>

namespace secnvm {

// Made from text, a flag, a number, a variant, a map by name or a sequence. Otherwise null.
struct Json {
  using Object = std::map<std::string, Json>;

  Json() = default;

  template <class Value>
  Json(const Value& value) {
    if constexpr (std::is_convertible_v<Value, std::string_view>) {
      text = "\"";
      for (const unsigned char letter : std::string_view(value)) {
        constexpr std::string_view hex = "0123456789abcdef";
        if (letter >= ' ' && letter != '"' && letter != '\\') {
          text += static_cast<char>(letter);
        } else {
          text += {'\\', 'u', '0', '0', hex[letter / 16], hex[letter % 16]};
        }
      }
      text += '"';
    } else if constexpr (std::is_same_v<Value, bool>) {
      text = value ? "true" : "false";
    } else if constexpr (std::is_arithmetic_v<Value>) {
      // The fewest digits that read back as the same number. A ratio keeps its point.
      std::array<char, 32> digits{};
      text.assign(digits.data(), std::to_chars(digits.begin(), digits.end(), value).ptr);
      if (std::is_floating_point_v<Value> && text.find_first_of(".e") == text.npos) text += ".0";
    } else {
      text = "[";
      for (const auto& item : value) text.append(text == "[" ? "" : ", ").append(Json(item).text);
      text += ']';
    }
  }

  template <class Value>
  Json(const std::map<std::string, Value>& members) : text("{") {
    for (const auto& [name, value] : members) {
      text.append(text == "{" ? "" : ",\n").append(Json(name).text + ": " + Json(value).text);
    }
    text += '}';
  }

  template <class... Values>
  Json(const std::variant<Values...>& value)
      : Json(std::visit([](const auto& held) { return Json(held); }, value)) {}

  std::string text = "null";
};

}  // namespace secnvm
