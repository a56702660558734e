// One core's private pages. A workload thinks in offsets, and this turns them into addresses.
#pragma once

#include "workloads/paging.h"

namespace secnvm {

class Heap {
 public:
  // Refuses a workload.footprint below `least_bytes`, or too large for the NVM.
  Heap(const Settings& settings, uint64_t core, uint64_t cores, uint64_t least_bytes = 0,
       Mapping mapping = Mapping::dax);

  // The most that each of so many cores can have.
  static uint64_t largest(const Settings& settings, uint64_t cores);

  [[nodiscard]] uint64_t bytes() const { return bytes_; }
  [[nodiscard]] uint64_t block_bytes() const { return block_bytes_; }

  [[nodiscard]] bool contains(Address address) const { return paging_.contains(address); }

  // Offsets in one block stay together; the next block may lie elsewhere.
  [[nodiscard]] Address address(uint64_t offset) const {
    const uint64_t rotated = offset + rotation_;
    return paging_.address(rotated < paging_.bytes() ? rotated : rotated - paging_.bytes());
  }

 private:
  uint64_t bytes_;
  uint64_t block_bytes_;
  Paging paging_;
  uint64_t rotation_;  // Where in its share the heap starts.
};

}  // namespace secnvm
