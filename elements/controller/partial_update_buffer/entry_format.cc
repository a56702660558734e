#include "partial_update_buffer/entry_format.h"

namespace secnvm::pub {

EntryFormat::EntryFormat(const Layout& layout)
    : block_bytes_(layout.block_bytes()), data_blocks_(layout.data_blocks()) {
  while (data_blocks_ > 1ULL << address_bits_) ++address_bits_;
}

Block EntryFormat::pack(const std::vector<PartialUpdate>& updates) const {
  Block block(block_bytes_);
  size_t offset = 0;
  for (const PartialUpdate& update : updates) {
    block.set_bits(offset, mac_bits, update.second_level_mac);
    block.set_bits(offset + mac_bits, tag_bits(), tag_of(update));
    offset += entry_bits();
  }
  return block;
}

std::vector<PartialUpdate> EntryFormat::unpack(const Block& block) const {
  std::vector<PartialUpdate> updates;
  for (size_t entry = 0; entry < entries_per_block(); ++entry) {
    const size_t offset = entry * entry_bits();
    const PartialUpdate update =
        from(block.bits(offset, mac_bits), block.bits(offset + mac_bits, tag_bits()));
    if (update.second_level_mac != 0 && update.data.value < data_blocks_) updates.push_back(update);
  }
  return updates;
}

uint64_t EntryFormat::tag_of(const PartialUpdate& update) {
  const uint64_t status = (update.status.counter ? 1U : 0U) | (update.status.mac ? 2U : 0U);
  return (update.data.value << status_bits | status) << minor_bits | update.minor;
}

PartialUpdate EntryFormat::from(uint64_t second_level_mac, uint64_t tag) {
  const uint64_t status = tag >> minor_bits;
  return {{status >> status_bits},
          second_level_mac,
          static_cast<uint8_t>(tag % (1U << minor_bits)),
          {(status & 1U) != 0, (status & 2U) != 0}};
}

}  // namespace secnvm::pub
