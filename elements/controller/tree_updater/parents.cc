// How a parent, or the root, hears that its child has changed. This is part of sealing.
// There are three ways: a digest goes into the held parent, as here; SCUE's shortcut.cc, which does
// not wait for the parent; and SGX's write_counts.cc, which raises a counter in it.
#include "tree_updater/tree_updater.h"

namespace secnvm::tree_updater {

// The node that must be on chip before update_parent() can be called for this child.
std::optional<BlockNumber> TreeUpdater::parent_to_hold(BlockNumber child) const {
  const std::optional<Slot> slot = layout_.parent_of(child);
  if (!slot || scheme_.shortcut) return {};
  return slot->block;
}

void TreeUpdater::update_parent(BlockNumber child, Commit& commit) {
  if (scheme_.shortcut) return take_shortcut(child, commit);
  if (scheme_.can_rebuild_tree()) return put_digest_in_parent(child, commit);
  count_write_in_parent(child, commit);
}

void TreeUpdater::put_digest_in_parent(BlockNumber child, Commit& commit) {
  Resident& resident = store_.at(child);
  const uint64_t digest = resident.entry = scheme_.digest(child, resident.contents);
  const std::optional<Slot> slot = layout_.parent_of(child);
  if (!slot) return set_register(root_register + layout_.root_index(child), digest, commit);
  Resident& parent = store_.at(slot->block);
  // Recovery takes a node for dirty exactly when it differs from its copy in NVM.
  if (scheme_.tree->entry(*slot, parent.contents) == digest) return;
  scheme_.digests->set_entry(parent.contents, slot->index, digest);
  node_changed(slot->block, parent, commit);
}

void TreeUpdater::node_changed(BlockNumber node, Resident& resident, Commit& commit) {
  if (layout_.position_of(node).level <= scheme_.written_through_levels) {
    return commit.write(node, BlockKind::tree, resident.contents);
  }
  set_dirty(node, resident, true);
  if (scheme_.recovery_aid) scheme_.recovery_aid->node_changed(node, resident.contents, commit);
}

void TreeUpdater::set_register(Register target, uint64_t value, Commit& commit) {
  registers_.write({target, value});
  commit.set(target, value);
}

}  // namespace secnvm::tree_updater
