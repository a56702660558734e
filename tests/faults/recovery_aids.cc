// Faults in the record of which blocks are dirty on chip.
#include <set>

#include "built_in.h"
#include "policies/recovery_aid/recovery_aid.h"

namespace secnvm::faults {
namespace {

constexpr char shadow_table[] = "shadow-table";
constexpr char bitmap[] = "bitmap";

template <const char* choice>
class WrappedAid : public RecoveryAid {
 public:
  WrappedAid(const Settings& settings, const Layout& layout, bool tracks_counters)
      : RecoveryAid(settings),
        layout_(layout),
        inner_(built_in(recovery_aid_axis, choice, settings, layout, tracks_counters)) {}

  uint64_t nvm_blocks() const override { return inner_->nvm_blocks(); }
  bool has_room(unsigned blocks) const override { return inner_->has_room(blocks); }
  std::vector<BlockNumber> suspects(RecoveryWorkspace& workspace) const override {
    return inner_->suspects(workspace);
  }
  void record(BlockNumber block, Commit& commit) override { inner_->record(block, commit); }
  void forget(BlockNumber block, Commit* commit) override { inner_->forget(block, commit); }
  std::vector<BlockNumber> take_reads() override { return inner_->take_reads(); }

 protected:
  void resume_record(const DurableImage& image, const DirtyNodes& nodes) override {
    inner_->resume(image, nodes);
  }
  void serialize_record(Archive& archive) override { inner_->serialize(archive); }

  const Layout& layout_;
  const std::unique_ptr<RecoveryAid> inner_;
};

void drop_writes(Commit& commit, BlockKind kind) {
  std::vector<BlockWrite>& writes = commit.blocks;
  const auto is_dropped = [&](const BlockWrite& write) { return write.kind == kind; };
  writes.erase(std::remove_if(writes.begin(), writes.end(), is_dropped), writes.end());
}

template <BlockKind kind, unsigned lowest_level>
struct LosesEvicted : WrappedAid<shadow_table> {
  using WrappedAid::WrappedAid;
  void forget(BlockNumber block, Commit* commit) override {
    inner_->forget(block, commit);
    if (commit != nullptr && layout_.position_of(block).level >= lowest_level) {
      drop_writes(*commit, kind);
    }
  }
};

struct RecordsOnlyLevelOne : WrappedAid<shadow_table> {
  using WrappedAid::WrappedAid;
  void record(BlockNumber block, Commit& commit) override {
    if (layout_.position_of(block).level <= 1) inner_->record(block, commit);
  }
};

struct RecordsOnce : WrappedAid<shadow_table> {
  using WrappedAid::WrappedAid;
  void record(BlockNumber block, Commit& commit) override {
    if (recorded.insert(block).second) inner_->record(block, commit);
  }
  void serialize_record(Archive& archive) override { archive(*inner_, recorded); }

  std::set<BlockNumber> recorded;
};

struct NeverFreesSlots : WrappedAid<shadow_table> {
  using WrappedAid::WrappedAid;
  void forget(BlockNumber /*block*/, Commit* /*commit*/) override {}
};

struct KeepsSlotsOfCleanBlocks : WrappedAid<shadow_table> {
  using WrappedAid::WrappedAid;
  void forget(BlockNumber block, Commit* commit) override {
    if (commit != nullptr) inner_->forget(block, commit);
  }
};

struct ReadsOneTableBlock : WrappedAid<shadow_table> {
  using WrappedAid::WrappedAid;
  std::vector<BlockNumber> suspects(RecoveryWorkspace& workspace) const override {
    std::vector<BlockNumber> blocks = inner_->suspects(workspace);
    blocks.resize(std::min(blocks.size(), layout_.block_bytes() / sizeof(BlockNumber)));
    return blocks;
  }
};

struct ClearsNeighbour : WrappedAid<bitmap> {
  using WrappedAid::WrappedAid;
  void forget(BlockNumber block, Commit* commit) override {
    inner_->forget(block, commit);
    if (layout_.kind_of(block + 1) == BlockKind::tree) inner_->forget(block + 1, commit);
  }
};

struct LosesLines : WrappedAid<bitmap> {
  using WrappedAid::WrappedAid;
  void record(BlockNumber block, Commit& commit) override {
    inner_->record(block, commit);
    drop_writes(commit, BlockKind::shadow);
  }
};

template <const char* choice>
struct ResumesEmpty : WrappedAid<choice> {
  using WrappedAid<choice>::WrappedAid;
  void resume_record(const DurableImage& /*image*/, const DirtyNodes& /*nodes*/) override {}
};

struct ResumesFull : WrappedAid<shadow_table> {
  using WrappedAid::WrappedAid;
  bool has_room(unsigned blocks) const override { return !full && inner_->has_room(blocks); }
  void resume_record(const DurableImage& image, const DirtyNodes& nodes) override {
    inner_->resume(image, nodes);
    full = !nodes.empty();
  }
  void serialize_record(Archive& archive) override { archive(*inner_, full); }

  bool full = false;
};

const bool aids_registered =
    recovery_aid_axis.add<WrappedAid<shadow_table>>("sound-shadow-table", no_fault) &&
    recovery_aid_axis.add<WrappedAid<bitmap>>("sound-bitmap", no_fault) &&
    recovery_aid_axis.add<LosesEvicted<BlockKind::tree, 1>>(
        "loses-evicted-nodes", "A dirty node is evicted without being written.") &&
    recovery_aid_axis.add<LosesEvicted<BlockKind::tree, 4>>(
        "loses-evicted-high-nodes", "A dirty node above level 3 is evicted unwritten.") &&
    recovery_aid_axis.add<LosesEvicted<BlockKind::counter, 0>>(
        "loses-evicted-counters", "A dirty counter block is evicted without being written.") &&
    recovery_aid_axis.add<RecordsOnlyLevelOne>(
        "records-only-level-one", "A node that its child's eviction dirties is not recorded.") &&
    recovery_aid_axis.add<RecordsOnce>(
        "records-once", "A node that is dirtied again counts on the slot that it gave up.") &&
    recovery_aid_axis.add<NeverFreesSlots>("never-frees-slots",
                                           "A node keeps its slot once it is written.") &&
    recovery_aid_axis.add<KeepsSlotsOfCleanBlocks>(
        "keeps-slots-of-clean-blocks", "A counter block that is evicted clean keeps its slot.") &&
    recovery_aid_axis.add<ReadsOneTableBlock>("reads-one-table-block",
                                              "Recovery reads only the table's first block.") &&
    recovery_aid_axis.add<ClearsNeighbour>("bitmap-clears-neighbour",
                                           "Writing a node clears the next node's bit too.") &&
    recovery_aid_axis.add<LosesLines>("bitmap-loses-lines",
                                      "A line that leaves the ADR domain is not written.") &&
    recovery_aid_axis.add<ResumesEmpty<shadow_table>>(
        "table-resumes-empty", "After a restart, it gives away the slots of dirty nodes.") &&
    recovery_aid_axis.add<ResumesEmpty<bitmap>>(
        "bitmap-resumes-empty", "After a restart, it overwrites the bits of dirty nodes.") &&
    recovery_aid_axis.add<ResumesFull>("table-resumes-full",
                                       "After a restart with dirty nodes, no slot is free.");

}  // namespace
}  // namespace secnvm::faults
