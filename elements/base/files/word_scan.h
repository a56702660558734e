// Looks at eight bytes of text at once. Each test gives the top bit of the bytes that match; the
// first of them is exact, but bytes after it may be flagged in error.
#pragma once

#include <cstdint>

#include "files/little_endian.h"

namespace secnvm::word_scan {

inline constexpr uint64_t each_byte = 0x0101010101010101;

inline uint64_t below(uint64_t word, uint8_t limit) {
  return (word - each_byte * limit) & ~word & each_byte * 0x80;
}
inline uint64_t equal(uint64_t word, uint8_t byte) { return below(word ^ each_byte * byte, 1); }

// The first letter that `stops` holds for, or `end`. `may_stop` tests a word, and misses none.
template <class WordTest, class LetterTest>
[[gnu::always_inline]] inline const char* find(const char* next, const char* end, WordTest may_stop,
                                               LetterTest stops) {
  constexpr std::ptrdiff_t word_bytes = sizeof(uint64_t);
  while (end - next >= word_bytes) {
    const uint64_t flags = may_stop(little_endian_at<uint64_t>({next, word_bytes}, 0));
    if (flags == 0) {
      next += word_bytes;
      continue;
    }
    next += __builtin_ctzll(flags) / 8;
    if (stops(*next)) return next;
    ++next;
  }
  while (next != end && !stops(*next)) ++next;
  return next;
}

}  // namespace secnvm::word_scan
