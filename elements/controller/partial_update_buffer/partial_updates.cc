// Thoth's persistence policy (§III): the block stays dirty in a write-back cache, while a small
// entry in the PUB keeps the change safe.
#include "partial_update_buffer/recovery.h"

namespace secnvm::pub {
namespace {

class PartialUpdates final : public Persistence {
 public:
  // An entry has no room for the major, so an overflow persists the block at once (§IV-A).
  [[nodiscard]] Action on_change(const MetadataChange& change) override {
    return change.overflowed ? Action::write_block : Action::keep_dirty;
  }
  [[nodiscard]] bool may_write_block(BlockKind kind) const override {
    return kind == BlockKind::counter;
  }
  [[nodiscard]] bool durable() const override { return true; }
  [[nodiscard]] bool logs_partial_updates() const override { return true; }

  // One pass brings back counters and MACs together.
  void recover(RecoveryWorkspace& workspace, BlockKind kind) const override {
    const bool merged_already =
        kind == BlockKind::mac && workspace.scheme().counter_persistence->logs_partial_updates();
    if (!merged_already) merge_partial_updates(workspace);
  }
};

const bool registered = add_persistence<PartialUpdates>(
    "partial-updates", "As entries in Thoth's PUB, and as blocks only on eviction.");

}  // namespace
}  // namespace secnvm::pub
