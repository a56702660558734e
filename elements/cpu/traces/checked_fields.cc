#include "traces/checked_fields.h"

#include <algorithm>

#include "kernel/text.h"

namespace secnvm {
namespace {

// With no table, no branch and a fixed count, so that the compiler can use vector instructions.
template <size_t count>
bool read_bytes(const char* digits, uint8_t* into) {
  std::array<uint8_t, 2 * count> values{};
  uint8_t faults = 0;
  for (size_t at = 0; at < values.size(); ++at) {
    const auto decimal = static_cast<uint8_t>(digits[at] - '0');
    const auto letter = static_cast<uint8_t>((digits[at] | ('a' - 'A')) - 'a');
    faults |= static_cast<uint8_t>(decimal > 9) & static_cast<uint8_t>(letter > 5);
    values[at] = std::min(decimal, static_cast<uint8_t>(letter + 10));
  }
  for (size_t at = 0; at < count; ++at) {
    into[at] = static_cast<uint8_t>(values[2 * at] << 4 | values[2 * at + 1]);
  }
  return faults == 0;
}

}  // namespace

void refuse_field(std::string_view field, std::string_view meaning) {
  if (field.empty()) throw BadRecord(std::string(meaning) + " is missing");
  throw BadRecord("expected " + std::string(meaning) + ", not " + in_quotes(field));
}

void refuse_range(std::string_view field, std::string_view meaning, uint32_t least, uint32_t most) {
  refuse_field(field, std::string(meaning) + " from " + std::to_string(least) + " to " +
                          std::to_string(most));
}

void refuse_operation(std::string_view field, std::string_view known) {
  if (field.empty()) refuse_field(field, "the operation");
  throw BadRecord("unknown operation " + in_quotes(field) + "; expected " + std::string(known));
}

void refuse_extra(std::string_view field) {
  throw BadRecord("unexpected " + in_quotes(field) + " at the end of the record");
}

void read_data(std::string_view field, size_t size, uint8_t* into) {
  const std::string_view digits = without_hex_prefix(field);
  if (digits.size() == 2 * size) {
    constexpr size_t bytes_at_once = 16;
    bool fine = true;
    size_t at = 0;
    for (; at + bytes_at_once <= size; at += bytes_at_once) {
      fine &= read_bytes<bytes_at_once>(&digits[2 * at], into + at);
    }
    for (; at < size; ++at) fine &= read_bytes<1>(&digits[2 * at], into + at);
    if (fine) return;
  }
  throw BadRecord("an access of size " + std::to_string(size) + " needs " +
                  std::to_string(2 * size) + " hexadecimal digits of data, not " +
                  in_quotes(field));
}

}  // namespace secnvm
