// Integers in files, lowest byte first.
#pragma once

#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>

namespace secnvm {

static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "integers are read as they lie");

template <class Integer>
Integer little_endian_at(std::string_view bytes, size_t at) {
  Integer value = 0;
  std::memcpy(&value, &bytes[at], sizeof value);
  return value;
}

template <class Integer>
void append_little_endian(std::string& bytes, Integer value) {
  for (size_t i = 0; i < sizeof value; ++i) bytes += static_cast<char>(value >> (8 * i));
}

}  // namespace secnvm
