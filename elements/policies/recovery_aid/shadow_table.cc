// Anubis's shadow table (Thoth §IV-D): a region of NVM with the address of each dirty tree node,
// written when the node first changes.
//
// Slots are handed out in turn, so neighbours merge in the queue; a table indexed by cache way
// would write more. Under stop-loss it names dirty counter blocks too, so recovery tries only their
// pages.
#include <deque>

#include "kernel/mechanism.h"
#include "layout/on_chip/metadata_caches.h"
#include "policies/recovery_aid/recovery_aid.h"
#include "policies/recovery_workspace.h"

namespace secnvm {
namespace {

// A node keeps its slot from eviction until it is written, so the table is larger than the cache.
constexpr uint64_t spare_slots = 64;

uint64_t slots_for(const Settings& settings, bool tracks_counters) {
  uint64_t slots = metadata_cache_shape(settings, BlockKind::tree).blocks() + spare_slots;
  if (tracks_counters && !unified_metadata_cache(settings)) {
    slots += metadata_cache_shape(settings, BlockKind::counter).blocks();
  }
  return slots;
}

class ShadowTable final : public RecoveryAid {
 public:
  ShadowTable(const Settings& settings, const Layout& layout, bool tracks_counters)
      : RecoveryAid(settings), layout_(layout), slots_(slots_for(settings, tracks_counters)) {}

  [[nodiscard]] uint64_t nvm_blocks() const override {
    return (slots_ + slots_per_block() - 1) / slots_per_block();
  }

  [[nodiscard]] bool has_room(unsigned blocks) const override {
    return slot_of_.size() + blocks <= slots_;
  }

  [[nodiscard]] std::vector<BlockNumber> suspects(RecoveryWorkspace& workspace) const override {
    std::vector<BlockNumber> blocks;
    for (uint64_t index = 0; index < nvm_blocks(); ++index) {
      const Block block = workspace.read(layout_.shadow_block(index));
      for (size_t slot = 0; slot < block.words(); ++slot) {
        if (block.word(slot) != 0) blocks.push_back({block.word(slot)});
      }
    }
    return blocks;
  }

  void record(BlockNumber block, Commit& commit) override {
    if (slot_of_.find(block) != nullptr) return;
    const uint64_t slot = take_slot();
    slot_of_[block] = slot;
    const uint64_t index = slot / slots_per_block();
    if (index == table_.size()) table_.emplace_back(layout_.block_bytes());
    table_[index].set_word(slot % slots_per_block(), block.value);
    commit.write(layout_.shadow_block(index), BlockKind::shadow, table_[index]);
  }

  void forget(BlockNumber block, Commit* /*commit*/) override {
    if (slot_of_.find(block) == nullptr) return;
    freed_slots_.push_back(slot_of_.at(block));
    slot_of_.erase(block);
  }

 private:
  // A node must keep the slot that names it, or a later crash would not find it.
  void resume_record(const DurableImage& image, const DirtyNodes& nodes) override {
    for (; slots_used_ < slots_; ++slots_used_) {
      const uint64_t index = slots_used_ / slots_per_block();
      if (index == table_.size()) table_.push_back(image.read(layout_.shadow_block(index)));
      const BlockNumber named{table_[index].word(slots_used_ % slots_per_block())};
      if (nodes.count(named) != 0 && slot_of_.find(named) == nullptr) {
        slot_of_[named] = slots_used_;
      } else {
        freed_slots_.push_back(slots_used_);
      }
    }
  }

  void serialize_record(Archive& archive) override {
    archive(table_, slot_of_, freed_slots_, slots_used_);
  }

  [[nodiscard]] uint64_t slots_per_block() const { return layout_.block_bytes() / 8; }

  // A freed slot first, as a new node would take the evicted one's way.
  uint64_t take_slot() {
    if (freed_slots_.empty()) {
      ensure(slots_used_ < slots_, "a block becomes dirty only while the shadow table has room");
      return slots_used_++;
    }
    reuse_.fire();
    const uint64_t slot = freed_slots_.front();
    freed_slots_.pop_front();
    return slot;
  }

  const Layout& layout_;
  const uint64_t slots_;
  const Mechanism reuse_{"reuse of a shadow slot"};

  std::vector<Block> table_;
  Table<BlockNumber, uint64_t> slot_of_;
  std::deque<uint64_t> freed_slots_;
  uint64_t slots_used_ = 0;
};

const bool registered = recovery_aid_axis.add<ShadowTable>(
    "shadow-table", "Anubis's table of dirty nodes in NVM, under a small eager tree.");

}  // namespace
}  // namespace secnvm
