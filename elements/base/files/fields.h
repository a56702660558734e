// Takes a line of text apart.
#pragma once

#include <array>
#include <charconv>
#include <cstdint>
#include <optional>
#include <string_view>

#include "files/word_scan.h"

namespace secnvm {

// Blanks, commas and semicolons separate fields, and '#' starts a comment.
class Fields {
 public:
  explicit Fields(std::string_view line) : next_(line.data()), end_(next_ + line.size()) {}

  // Empty at the end of the line.
  [[gnu::always_inline]] std::string_view next() {
    skip_separators();
    const char* const start = next_;
    const auto may_end_field = [](uint64_t word) {
      return word_scan::below(word, ',' + 1) | word_scan::equal(word, ';');
    };
    next_ = word_scan::find(start, end_, may_end_field,
                            [](char letter) { return role_of(letter) != content; });
    return {start, static_cast<size_t>(next_ - start)};
  }

  bool at_end() {
    skip_separators();
    return next_ == end_ || *next_ == '#';
  }

 private:
  enum LetterRole : uint8_t { content, separator, comment };
  static constexpr std::array<LetterRole, 256> roles = [] {
    std::array<LetterRole, 256> table{};
    table[' '] = table['\t'] = table[','] = table[';'] = separator;
    table['#'] = comment;
    return table;
  }();

  static LetterRole role_of(char letter) { return roles[static_cast<uint8_t>(letter)]; }
  [[gnu::always_inline]] void skip_separators() {
    const char* next = next_;
    while (next != end_ && role_of(*next) == separator) ++next;
    next_ = next;
  }

  const char* next_;
  const char* end_;
};

inline bool starts_with(std::string_view text, std::string_view start) {
  return text.substr(0, start.size()) == start;
}

inline char upper_case(char letter) {
  return letter >= 'a' && letter <= 'z' ? static_cast<char>(letter - 'a' + 'A') : letter;
}

// A field of one letter, in upper case; zero for any other field.
inline char letter_of(std::string_view field) {
  const char letter = field.size() == 1 ? upper_case(field[0]) : '\0';
  return letter >= 'A' && letter <= 'Z' ? letter : '\0';
}

// Whether the field is this upper-case word, in either case.
inline bool spells(std::string_view field, std::string_view word) {
  if (field.size() != word.size()) return false;
  for (size_t at = 0; at < word.size(); ++at) {
    if (upper_case(field[at]) != word[at]) return false;
  }
  return true;
}

inline bool has_hex_prefix(std::string_view field) {
  return field.size() > 2 && field[0] == '0' && (field[1] == 'x' || field[1] == 'X');
}

inline std::string_view without_hex_prefix(std::string_view field) {
  if (has_hex_prefix(field)) field.remove_prefix(2);
  return field;
}

// A table, because a branch between digits and letters is mispredicted in every address.
inline constexpr std::array<uint8_t, 256> digit_values = [] {
  std::array<uint8_t, 256> values{};
  for (uint8_t& value : values) value = UINT8_MAX;
  for (uint8_t digit = 0; digit < 16; ++digit) {
    values["0123456789abcdef"[digit]] = values["0123456789ABCDEF"[digit]] = digit;
  }
  return values;
}();

[[gnu::noinline]] inline bool fits_64_bits(std::string_view digits, unsigned base) {
  uint64_t value = 0;
  const char* end = digits.data() + digits.size();
  return std::from_chars(digits.data(), end, value, static_cast<int>(base)).ec == std::errc();
}

// False unless the whole field is digits, of a number that fits. Every record comes through here,
// and copying an optional would cost as much as the digits do.
inline bool read_digits(std::string_view field, unsigned base, uint64_t& number) {
  constexpr size_t always_fits = 16;
  if (field.empty() || (field.size() > always_fits && !fits_64_bits(field, base))) return false;
  uint64_t value = 0;
  for (const char letter : field) {
    const unsigned digit = digit_values[static_cast<uint8_t>(letter)];
    if (digit >= base) return false;
    value = value * base + digit;
  }
  number = value;
  return true;
}

inline bool read_hex(std::string_view field, uint64_t& number) {
  return read_digits(without_hex_prefix(field), 16, number);
}

// Decimal, or hexadecimal after 0x.
inline bool read_number(std::string_view field, uint64_t& number) {
  return has_hex_prefix(field) ? read_hex(field, number) : read_digits(field, 10, number);
}

inline std::optional<uint64_t> parse_digits(std::string_view field, unsigned base) {
  uint64_t number = 0;
  return read_digits(field, base, number) ? std::optional(number) : std::nullopt;
}

inline std::optional<uint64_t> parse_hex(std::string_view field) {
  return parse_digits(without_hex_prefix(field), 16);
}

inline bool is_number(std::string_view field) {
  uint64_t number = 0;
  return read_number(field, number);
}

}  // namespace secnvm
