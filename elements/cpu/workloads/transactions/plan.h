// The settings of one core's transactions, checked. A structure and its model start from the same.
#pragma once

#include "workloads/chance.h"
#include "workloads/transactions/recovered_heap.h"
#include "workloads/workload.h"

namespace secnvm {

struct Plan {
  Plan(const Settings& settings, uint64_t core, uint64_t cores);

  // An item's payload is worked out from a nonzero tag, which is also its first word.
  [[nodiscard]] Words payload(uint64_t tag) const;
  // Tag 0 stands for memory never written.
  void require_payload(RecoveredHeap& recovered, uint64_t offset, uint64_t tag) const;

  // How many payloads the heap holds, if it holds nothing else.
  [[nodiscard]] uint64_t capacity() const {
    return (heap.bytes() - heap_offset::data) / slot_bytes;
  }

  uint64_t payload_bytes;
  uint64_t slot_bytes;  // a payload, aligned to 64 bytes
  Heap heap;
  WorkloadProgress progress;
  Fraction deletes;
  Fraction updates;
  bool logs_unused;
  Random random;
};

}  // namespace secnvm
