// How a parent, or the root, hears that its child has changed. This is part of sealing.
#include "tree_updater/tree_updater.h"

namespace secnvm::tree_updater {

void TreeUpdater::update_parent(BlockNumber child, Commit& commit) {
  if (!scheme_.can_rebuild_tree()) return count_write_in_parent(child, commit);
  Resident& resident = store_.at(child);
  const uint64_t digest = scheme_.digest(child, resident.contents);
  const uint64_t growth = digest - std::exchange(resident.entry, digest);
  if (scheme_.shortcut && layout_.kind_of(child) == BlockKind::counter) {
    const Register sum = recovery_root_register + layout_.root_index(child);
    set_register(sum, (registers_.read(sum) + growth) % (uint64_t{1} << counter_bits), commit);
  }

  const std::optional<Slot> slot = layout_.parent_of(child);
  if (!slot) return set_register(root_register + layout_.root_index(child), digest, commit);
  if (scheme_.shortcut) return tell_parent(*slot, digest, commit);
  Resident& parent = store_.at(slot->block);
  // Recovery takes a node for dirty exactly when it differs from its copy in NVM.
  if (scheme_.tree->entry(*slot, parent.contents) == digest) return;
  scheme_.tree->set_entry(parent.contents, slot->index, digest);
  node_changed(slot->block, parent, commit);
}

void TreeUpdater::count_write_in_parent(BlockNumber child, Commit& commit) {
  Resident& resident = store_.at(child);
  const std::optional<Slot> slot = layout_.parent_of(child);
  if (!slot) {
    const Register root = root_register + layout_.root_index(child);
    resident.entry = registers_.read(root) + 1;
    return set_register(root, resident.entry, commit);
  }
  const Memoization::Plan plan = plan_count(child, *slot);
  if (memoization_ && layout_.kind_of(child) == BlockKind::counter) memoization_->carry_out(plan);
  resident.raises_for_read = false;
  resident.entry = scheme_.tree->entry(*slot, plan.counters);
  outdated_.erase(child);

  Resident& parent = store_.at(slot->block);
  const Block before = std::exchange(parent.contents, plan.counters);
  node_changed(slot->block, parent, commit);
  if (plan.overflowed) start_node_overflow(*slot, before, plan.counters);
}

Memoization::Plan TreeUpdater::plan_count(BlockNumber child, Slot slot) {
  const Block& parent = store_.at(slot.block).contents;
  if (memoization_ && layout_.kind_of(child) == BlockKind::counter) {
    return memoization_->plan(slot, parent, store_.at(child).raises_for_read);
  }
  return {scheme_.tree->write_counters()->incremented(slot, parent)};
}

// The shortcut (SCUE §IV-A2): the commit does not wait for the parent. The entry is kept until the
// parent is there, and goes in before any child is checked against it.
void TreeUpdater::tell_parent(Slot slot, uint64_t digest, Commit& commit) {
  Block& changes = changed_entries_[slot.block];
  if (changes.size() == 0) changes = Block(layout_.block_bytes());
  scheme_.tree->set_entry(changes, slot.index, digest);
  if (scheme_.recovery_aid) scheme_.recovery_aid->node_changed(slot.block, changes, commit);
  if (Resident& parent = store_[slot.block]; parent.state == Resident::State::verified) {
    apply_changed_entries(slot.block, parent);
  }
  hold(slot.block, {Waiter::Kind::nobody, 0, {}});
}

void TreeUpdater::apply_changed_entries(BlockNumber node, Resident& resident) {
  const Block* changes = changed_entries_.find(node);
  if (changes == nullptr) return;
  for (Slot slot{node, 0}; slot.index < layout_.arity(); ++slot.index) {
    const uint64_t entry = scheme_.tree->entry(slot, *changes);
    if (entry != 0) scheme_.tree->set_entry(resident.contents, slot.index, entry);
  }
  set_dirty(node, resident, true);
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
