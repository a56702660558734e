#include "files/fields.h"

#include <charconv>

namespace secnvm {

bool fits_64_bits(std::string_view digits, unsigned base) {
  uint64_t value = 0;
  const char* end = digits.data() + digits.size();
  return std::from_chars(digits.data(), end, value, static_cast<int>(base)).ec == std::errc();
}

}  // namespace secnvm
