// The settings of one core's transactions, checked. A structure and its model start from the same.
#pragma once

#include <optional>

#include "workloads/chance.h"
#include "workloads/transactions/recovered_heap.h"
#include "workloads/workload.h"

namespace secnvm {

struct Plan {
  // Only a structure whose items come and go has a fill and deletes, and reads their keys.
  enum class Items : uint8_t { stay, come_and_go };

  Plan(const Settings& settings, uint64_t core, uint64_t cores, Items items);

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
  uint64_t prefill_bytes = 0;
  std::optional<Fraction> deletes;  // nothing where they balance the inserts
  Fraction updates;
  bool logs_unused;
  Random random;
};

}  // namespace secnvm
