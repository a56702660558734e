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
  explicit EntryFormat(const Layout& layout)
      : block_bytes_(layout.block_bytes()), data_blocks_(layout.data_blocks()) {
    while (data_blocks_ > 1ULL << address_bits_) ++address_bits_;
  }

  [[nodiscard]] size_t entries_per_block() const { return block_bytes_ * 8 / entry_bits(); }

  [[nodiscard]] Block pack(const std::vector<PartialUpdate>& updates) const {
    Block block(block_bytes_);
    size_t offset = 0;
    for (const PartialUpdate& update : updates) {
      block.set_bits(offset, mac_bits, update.second_level_mac);
      block.set_bits(offset + mac_bits, tag_bits(), tag_of(update));
      offset += entry_bits();
    }
    return block;
  }

  // Leaves out empty entries, and those that name no data block.
  [[nodiscard]] std::vector<PartialUpdate> unpack(const Block& block) const {
    std::vector<PartialUpdate> updates;
    for (size_t entry = 0; entry < entries_per_block(); ++entry) {
      const size_t offset = entry * entry_bits();
      const PartialUpdate update =
          from(block.bits(offset, mac_bits), block.bits(offset + mac_bits, tag_bits()));
      if (update.second_level_mac != 0 && update.data.value < data_blocks_) {
        updates.push_back(update);
      }
    }
    return updates;
  }

  // All of an entry but its MAC, in the low bits of one word.
  static uint64_t tag_of(const PartialUpdate& update) {
    const uint64_t status = (update.status.counter ? 1U : 0U) | (update.status.mac ? 2U : 0U);
    return (update.data.value << status_bits | status) << minor_bits | update.minor;
  }

  static PartialUpdate from(uint64_t second_level_mac, uint64_t tag) {
    const uint64_t status = tag >> minor_bits;
    return {{status >> status_bits},
            second_level_mac,
            static_cast<uint8_t>(tag % (1U << minor_bits)),
            {(status & 1U) != 0, (status & 2U) != 0}};
  }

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
