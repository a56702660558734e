// Checks what memHierarchy's caches give each load against what the cores have stored. Ariel
// itself never looks at a value.
#pragma once

#include <unordered_map>
#include <unordered_set>

#include "hosts/sst/ariel/instruction.h"
#include "kernel/sparse_blocks.h"

namespace secnvm::ariel {

class LoadChecker {
 public:
  explicit LoadChecker(size_t line_bytes) : image_(line_bytes) {}

  // For a memory that does not start empty.
  void assume(BlockNumber line, const Block& contents) { image_.write(line, contents); }
  // For a load or a store, in each core's program order.
  void start(Ticket ticket, size_t core, const Instruction& access);
  // `found` is what a load was given.
  void finish(Ticket ticket, Address address, const std::vector<uint8_t>& found);

  [[nodiscard]] uint64_t wrong_values() const { return wrong_values_; }
  // Loads with more than one right answer, because cores raced for their bytes.
  [[nodiscard]] uint64_t unchecked() const { return unchecked_; }

 private:
  struct InFlight {
    Ticket ticket = 0;
    size_t core = 0;
    Instruction access;
    bool raced = false;
  };

  [[nodiscard]] BlockNumber line_of(Address address) const {
    return {address.value / image_.block_bytes()};
  }

  SparseBlocks image_;
  std::unordered_map<BlockNumber, std::vector<InFlight>> in_flight_;
  // Two cores' stores to these lines may have taken effect in either order.
  std::unordered_set<BlockNumber> uncertain_;
  uint64_t wrong_values_ = 0;
  uint64_t unchecked_ = 0;
};

}  // namespace secnvm::ariel
