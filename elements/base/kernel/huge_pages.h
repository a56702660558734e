// An allocator for the arrays that grow with a run's footprint. They are used at random, so on
// small pages nearly every use would also miss the computer's TLB, and every 4 KiB would cost a
// page fault.
#pragma once

#include <cstddef>
#include <vector>

#include "kernel/preload.h"

namespace secnvm {

inline constexpr size_t huge_page_bytes = size_t{2} << 20U;

// Aligned to a line of the computer's caches and, where it is large enough, on huge pages.
void* allocate_large(size_t bytes);
void free_large(void* memory, size_t bytes);

template <class T>
struct LargeAllocator {
  using value_type = T;

  LargeAllocator() = default;
  template <class Other>
  explicit LargeAllocator(const LargeAllocator<Other>& /*other*/) {}

  T* allocate(size_t count) { return static_cast<T*>(allocate_large(count * sizeof(T))); }
  void deallocate(T* memory, size_t count) { free_large(memory, count * sizeof(T)); }

  friend bool operator==(LargeAllocator /*a*/, LargeAllocator /*b*/) { return true; }
  friend bool operator!=(LargeAllocator /*a*/, LargeAllocator /*b*/) { return false; }
};

template <class T>
using LargeVector = std::vector<T, LargeAllocator<T>>;

}  // namespace secnvm
