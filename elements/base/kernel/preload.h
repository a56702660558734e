// Has the computer that we run on bring memory into its own caches, ahead of its use. Nothing
// simulated changes: that is what sets a preload apart from a prefetch.
#pragma once

#include <cstddef>

namespace secnvm {

inline constexpr size_t computer_line_bytes = 64;

inline void preload(const void* memory, size_t bytes = 1) {
  for (size_t at = 0; at < bytes; at += computer_line_bytes) {
    __builtin_prefetch(static_cast<const char*>(memory) + at);
  }
  // GCC takes a function that only prefetches for one without effect, and drops the calls to it.
  asm volatile("");
}

}  // namespace secnvm
