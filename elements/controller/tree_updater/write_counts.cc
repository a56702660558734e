// A tree whose entries count writes (policies/tree/sit.cc): the child's counter in its parent is
// raised, and the child is then signed under it.
#include "tree_updater/tree_updater.h"

namespace secnvm::tree_updater {

void TreeUpdater::count_write_in_parent(BlockNumber child, Commit& commit) {
  Resident& resident = store_.at(child);
  const std::optional<Slot> slot = layout_.parent_of(child);
  if (!slot) {
    const Register root = root_register + layout_.root_index(child);
    resident.entry = registers_.read(root) + 1;
    return set_register(root, resident.entry, commit);
  }
  const Memoization::Plan plan = plan_count(child, *slot);
  if (Memoization* memoization = memoization_for(child)) memoization->carry_out(plan);
  resident.raises_for_read = false;
  resident.entry = scheme_.tree->entry(*slot, plan.counters);
  outdated_.erase(child);

  Resident& parent = store_.at(slot->block);
  const Block before = std::exchange(parent.contents, plan.counters);
  node_changed(slot->block, parent, commit);
  if (plan.overflowed) start_node_overflow(*slot, before, plan.counters);
}

// It changes nothing, so a write-back can first ask whether its parent would overflow.
Memoization::Plan TreeUpdater::plan_count(BlockNumber child, Slot slot) {
  const Block& parent = store_.at(slot.block).contents;
  if (const Memoization* memoization = memoization_for(child)) {
    return memoization->plan(slot, parent, store_.at(child).raises_for_read);
  }
  return {scheme_.tree->write_counters()->incremented(slot, parent)};
}

// Null unless the parent's counter for this child is memoized, as RMCC does in level 1 alone.
Memoization* TreeUpdater::memoization_for(BlockNumber child) {
  return memoization_ && layout_.kind_of(child) == BlockKind::counter ? &*memoization_ : nullptr;
}

}  // namespace secnvm::tree_updater
