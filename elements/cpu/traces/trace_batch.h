// Collects what a format reads, as operations on physical addresses.
#pragma once

#include <vector>

#include "traces/address_space.h"
#include "traces/trace_sink.h"
#include "workloads/operation.h"

namespace secnvm {

// How an operation is counted. A real instruction can make several accesses, and an access that
// crosses a virtual page is two operations.
enum class Role : uint8_t { instruction, further_access, rest_of_access };

struct TraceCounts {
  uint64_t instructions = 0;
  uint64_t operations = 0;  // Loads, stores, flushes and fences.
  uint64_t flushes = 0;
};

class TraceBatch final : public TraceSink {
 public:
  // `roles` gets an entry for each operation of the batch.
  TraceBatch(Batch& batch, std::vector<Role>& roles, AddressSpace& space, TraceCounts& counts)
      : batch_(batch), roles_(roles), space_(space), counts_(counts) {}

  void instructions(uint32_t count) override;
  void load(uint64_t address, uint32_t size) override;
  void store(uint64_t address, uint32_t size, const uint8_t* data) override;
  void flush(uint64_t address) override;
  void fence() override;
  void mark(RangeKind kind, uint64_t first, uint64_t end) override;

 private:
  void add_access(Operation::Kind kind, uint64_t address, uint32_t size, const uint8_t* data);
  Role count_operation();
  void add(const Operation& operation, Role role);

  Batch& batch_;
  std::vector<Role>& roles_;
  AddressSpace& space_;
  TraceCounts& counts_;
};

}  // namespace secnvm
