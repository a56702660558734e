// SCUE's shortcut (§IV-A2). A counter block's growth goes straight into the recovery root, so no
// commit has to wait for a parent.
#include "tree_updater/tree_updater.h"

namespace secnvm::tree_updater {

void TreeUpdater::take_shortcut(BlockNumber child, Commit& commit) {
  Resident& resident = store_.at(child);
  const uint64_t digest = scheme_.digest(child, resident.contents);
  const uint64_t growth = digest - std::exchange(resident.entry, digest);
  if (layout_.kind_of(child) == BlockKind::counter) {
    const Register sum = recovery_root_register + layout_.root_index(child);
    set_register(sum, (registers_.read(sum) + growth) % (uint64_t{1} << counter_bits), commit);
  }
  const std::optional<Slot> slot = layout_.parent_of(child);
  if (!slot) return set_register(root_register + layout_.root_index(child), digest, commit);
  tell_parent(*slot, digest, commit);
}

// The entry is kept until the parent is there, and goes in before any child is checked against it.
void TreeUpdater::tell_parent(Slot slot, uint64_t digest, Commit& commit) {
  Block& changes = changed_entries_[slot.block];
  if (changes.size() == 0) changes = Block(layout_.block_bytes());
  scheme_.digests->set_entry(changes, slot.index, digest);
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
    if (entry != 0) scheme_.digests->set_entry(resident.contents, slot.index, entry);
  }
  set_dirty(node, resident, true);
}

}  // namespace secnvm::tree_updater
