// A durable record of which tree nodes are dirty on chip, so that recovery rebuilds only those,
// and the small tree, or side tree, that vouches for what it rebuilds.
//
// Under SCUE a stale parent is marked in its child's commit, when it may not be on chip yet. So the
// side tree covers only how much each entry has grown since the node's copy in NVM, and recovery
// checks that copy against the running root.
#pragma once

#include <map>
#include <vector>

#include "kernel/durable_image.h"
#include "layout/layout.h"
#include "policies/recovery_aid/small_tree.h"
#include "policies/section.h"

namespace secnvm {

class RecoveryWorkspace;

// Tree nodes whose contents differ from their copies in NVM.
using DirtyNodes = std::map<BlockNumber, Block>;

class RecoveryAid {
 public:
  explicit RecoveryAid(const Settings& settings);
  virtual ~RecoveryAid() = default;

  // The chain of hashes that one commit's bookkeeping takes.
  [[nodiscard]] unsigned hashes() const { return small_tree_.levels(); }

  // Each adds at most one block to the commit. seal() follows the last of them. `covered` is what
  // the small tree vouches for: the node's contents, unless the tree protocol says otherwise.
  void node_changed(BlockNumber node, const Block& covered, Commit& commit);
  void node_written(BlockNumber node, Commit& commit);
  void seal(Commit& commit);

  // After a crash: whether these are the nodes that were dirty.
  [[nodiscard]] bool vouches_for(const DirtyNodes& covered, RecoveryWorkspace& workspace) const;
  // Takes over the record in a recovered image.
  void resume(const DurableImage& image, const DirtyNodes& covered);
  // For nodes that have only been record()ed so far.
  void cover(const DirtyNodes& covered);
  void serialize(Archive& archive);

  // What the record takes of NVM, from Layout::shadow_block(0) on.
  [[nodiscard]] virtual uint64_t nvm_blocks() const = 0;
  // Whether so many more blocks may become dirty. Room must return as evicted ones are written.
  [[nodiscard]] virtual bool has_room(unsigned blocks) const = 0;
  // After a crash: the blocks that may have been dirty.
  [[nodiscard]] virtual std::vector<BlockNumber> suspects(RecoveryWorkspace& workspace) const = 0;

  // Also for counter blocks that are recovered by trial, whose parents vouch for their contents.
  // A block that is forgotten without a commit may stay a suspect.
  virtual void record(BlockNumber block, Commit& commit) = 0;
  virtual void forget(BlockNumber block, Commit* commit) = 0;
  // What those two have needed from NVM since the last call. It is read, but nothing waits for it.
  virtual std::vector<BlockNumber> take_reads() { return {}; }

 private:
  virtual void resume_record(const DurableImage& image, const DirtyNodes& nodes) = 0;
  virtual void serialize_record(Archive& archive) = 0;

  Key key_;
  SmallTree small_tree_;
};

// The flag says whether it will hear of counter blocks.
inline Axis<RecoveryAid, const Layout&, bool> recovery_aid_axis{
    policy_section,
    "policy.recovery_aid",
    "none",
    "What tells recovery which tree nodes were lost.",
    {{"none", "Nothing: recovery rebuilds the whole tree."}}};

}  // namespace secnvm
