// Osiris (Thoth §II-B). A counter block is persisted at every Nth update of one of its counters,
// so a lost counter is one of N candidates, and recovery tries them against the check bits.
//
// An overflow also persists the block.
#include <map>

#include "policies/recovery_workspace.h"

namespace secnvm {
namespace {

const Count stop_loss{policy_section,
                      "counters.stop_loss",
                      "4",
                      "1",
                      "128",
                      "With stop-loss, every Nth value of a counter is persisted."};

class StopLoss final : public Persistence {
 public:
  explicit StopLoss(const Settings& settings) : interval_(stop_loss(settings)) {}

  [[nodiscard]] Action on_change(const MetadataChange& change) override {
    const bool due = change.overflowed || change.jumped || change.counter % interval_ == 0;
    return due ? Action::write_block : Action::keep_dirty;
  }
  [[nodiscard]] bool durable() const override { return true; }
  [[nodiscard]] bool recovers_by_trial() const override { return true; }

  // Hardware decrypts every block of every page in doubt, which without a recovery aid is all of
  // memory. That is what is billed; only the blocks that were ever written are visited.
  void recover(RecoveryWorkspace& workspace, BlockKind /*kind*/) const override {
    const Scheme& scheme = workspace.scheme();
    const Layout& layout = scheme.layout;
    std::vector<BlockNumber> suspects;
    if (scheme.recovery_aid) suspects = workspace.suspects(BlockKind::counter);
    const uint64_t pages = scheme.recovery_aid ? suspects.size() : layout.nodes_at(0);
    workspace.count_reads(BlockKind::counter, pages);
    workspace.count_reads(BlockKind::data, pages * layout.blocks_per_page());
    workspace.count_pads(pages * layout.blocks_per_page());

    std::map<BlockNumber, Block> repaired;
    for (const BlockNumber data : workspace.image().written({0}, {layout.data_blocks()})) {
      const BlockNumber block = layout.counter_of(data).block;
      const bool in_doubt =
          !scheme.recovery_aid || std::binary_search(suspects.begin(), suspects.end(), block);
      if (!in_doubt || workspace.reencryption_of(data) != nullptr) continue;
      if (repaired.count(block) == 0) repaired[block] = workspace.check_signature(block);
      repair(workspace, data, repaired[block]);
    }
    for (const auto& [block, counters] : repaired) {
      if (counters != scheme.unpacked(block, workspace.image()).contents)
        workspace.write(block, counters);
    }
  }

 private:
  // If no candidate fits, the counter stays, and the tree or the MAC raises the alarm.
  void repair(RecoveryWorkspace& workspace, BlockNumber data, Block& counters) const {
    const Scheme& scheme = workspace.scheme();
    const uint64_t stored_bits = workspace.image().co_located(data).check_bits;
    const Slot slot = scheme.layout.counter_of(data);
    Block candidate = scheme.counters->opened(slot.block, counters);
    for (uint64_t tries = 0; tries < interval_; ++tries) {
      if (tries > 0) {
        if (scheme.counters->format().increment(candidate, slot.index)) return;
        workspace.count_pads(1);
      }
      const uint64_t counter = scheme.counter_value(candidate, data);
      Block plaintext = workspace.image().read(data);
      scheme.pad->apply(plaintext, data, counter);
      if (scheme.check_bits->compute(plaintext, data, counter) == stored_bits) {
        counters = candidate;
        return;
      }
    }
  }

  uint64_t interval_;
};

const bool registered = counter_persistence_axis.add<StopLoss>(
    "stop-loss", "At every Nth update; recovery finds the rest by the check bits.");

}  // namespace
}  // namespace secnvm
