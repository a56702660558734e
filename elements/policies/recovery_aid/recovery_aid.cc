#include "policies/recovery_aid/recovery_aid.h"

#include "layout/on_chip/metadata_caches.h"
#include "policies/recovery_workspace.h"

namespace secnvm {
namespace {

const Register small_root_register = declare_registers(1, "small root");

const Count small_tree_min_levels{
    policy_section,
    "small_tree.min_levels",
    "4",
    "1",
    "16",
    "Levels of the 8-ary tree over the tree cache. It gets more if the cache needs them."};

unsigned small_tree_levels(const Settings& settings) {
  const uint64_t nodes = metadata_cache_shape(settings, BlockKind::tree).blocks();
  return std::max<unsigned>(small_tree_min_levels(settings), SmallTree::levels_for(nodes));
}

}  // namespace

RecoveryAid::RecoveryAid(const Settings& settings)
    : key_(derive_key(settings, KeyUse::small_tree)),
      small_tree_(key_, small_tree_levels(settings)) {}

void RecoveryAid::node_changed(BlockNumber node, const Block& covered, Commit& commit) {
  small_tree_.put(node, covered);
  record(node, commit);
}

void RecoveryAid::node_written(BlockNumber node, Commit& commit) {
  small_tree_.remove(node);
  forget(node, &commit);
}

void RecoveryAid::seal(Commit& commit) { commit.set(small_root_register, small_tree_.root()); }

bool RecoveryAid::vouches_for(const DirtyNodes& covered, RecoveryWorkspace& workspace) const {
  SmallTree rebuilt(key_, small_tree_.levels());
  for (const auto& [node, contents] : covered) rebuilt.put(node, contents);
  const uint64_t root = rebuilt.root();
  workspace.count_hashes(rebuilt.hashes_computed());
  return root == workspace.image().read(small_root_register);
}

void RecoveryAid::resume(const DurableImage& image, const DirtyNodes& covered) {
  resume_record(image, covered);
  cover(covered);
}

void RecoveryAid::cover(const DirtyNodes& covered) {
  for (const auto& [node, contents] : covered) small_tree_.put(node, contents);
}

void RecoveryAid::serialize(Archive& archive) {
  archive(small_tree_);
  serialize_record(archive);
}

}  // namespace secnvm
