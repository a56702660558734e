// Partial updates, bit-packed into a block (Thoth §IV-A): a 64-bit second-level MAC, a 7-bit
// minor, 2 status bits and a 32-bit address, which spare bits widen for a larger NVM. That makes
// 4 in 64 bytes, 9 in 128 and 19 in 256. An entry whose MAC is zero is empty.
#pragma once

#include <vector>

#include "kernel/messages/partial_updates.h"
#include "layout/layout.h"

namespace secnvm::pub {

class EntryFormat {
 public:
  explicit EntryFormat(const Layout& layout);

  [[nodiscard]] size_t entries_per_block() const { return block_bytes_ * 8 / entry_bits(); }

  [[nodiscard]] Block pack(const std::vector<PartialUpdate>& updates) const;
  // Leaves out empty entries, and those that name no data block.
  [[nodiscard]] std::vector<PartialUpdate> unpack(const Block& block) const;

  // All of an entry but its MAC, in the low bits of one word.
  static uint64_t tag_of(const PartialUpdate& update);
  static PartialUpdate from(uint64_t second_level_mac, uint64_t tag);

 private:
  static constexpr unsigned mac_bits = 64;
  static constexpr unsigned minor_bits = 7;
  static constexpr unsigned status_bits = 2;

  [[nodiscard]] unsigned tag_bits() const { return minor_bits + status_bits + address_bits_; }
  [[nodiscard]] unsigned entry_bits() const { return mac_bits + tag_bits(); }

  size_t block_bytes_;
  uint64_t data_blocks_;
  unsigned address_bits_ = 32;
};

}  // namespace secnvm::pub
