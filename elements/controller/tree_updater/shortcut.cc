// SCUE's shortcut (§IV-A2). A leaf is signed and checked under its own sum, the dummy counter, and
// its growth goes straight into the recovery root. So no write has to wait for a parent.
#include <algorithm>

#include "tree_updater/tree_updater.h"

namespace secnvm::tree_updater {

void TreeUpdater::take_shortcut(BlockNumber child, Commit& commit) {
  Resident& resident = store_.at(child);
  const uint64_t digest = scheme_.digest(child, resident.contents);
  const uint64_t growth = digest - std::exchange(resident.entry, digest);
  const auto raise = [&](Register roots) {
    const Register root = roots + layout_.root_index(child);
    set_register(root, (registers_.read(root) + growth) % (uint64_t{1} << counter_bits), commit);
  };
  if (layout_.kind_of(child) == BlockKind::counter) raise(recovery_root_register);
  const std::optional<Slot> slot = layout_.parent_of(child);
  slot ? tell_parent(*slot, growth, commit) : raise(root_register);
}

// A parent that is not on chip takes the growth as it comes, before any child is checked by it.
void TreeUpdater::tell_parent(Slot slot, uint64_t growth, Commit& commit) {
  const Block& all_growth = growth_.add(slot, growth);
  if (scheme_.recovery_aid) scheme_.recovery_aid->node_changed(slot.block, all_growth, commit);
  if (Resident& parent = store_[slot.block]; parent.state == Resident::State::verified) {
    growth_.raise(slot, parent.contents, growth);
    set_dirty(slot.block, parent, true);
  }
  hold(slot.block, {Waiter::Kind::nobody, 0, {}});
}

// Lets writes use a leaf whose fill lacks only its parent. Reads go on waiting (§IV-A3).
void TreeUpdater::let_writes_ahead(BlockNumber block, Resident& resident) {
  if (!resident.fill.hashed || !checks_itself(block, resident)) return;
  const auto is_write = [](const Waiter& waiter) { return waiter.kind == Waiter::Kind::job; };
  if (std::none_of(resident.waiters.begin(), resident.waiters.end(), is_write)) return;
  if (!deferred_.has(block)) {
    if (!deferred_.has_room()) return;
    defer_check(block, resident);
  }
  for (const Waiter& waiter : std::exchange(resident.waiters, {})) {
    is_write(waiter) ? wake(waiter, block) : resident.waiters.push_back(waiter);
  }
}

// Whether this is a leaf that has to do with its dummy counter, as its parent is still missing.
bool TreeUpdater::checks_itself(BlockNumber block, const Resident& resident) const {
  const unsigned own_steps = resident.fill.hashed ? 0 : 1;
  return scheme_.shortcut && layout_.kind_of(block) == BlockKind::counter &&
         resident.fill.steps_left > own_steps;
}

// The HMAC cannot wait, or a write would sign forged counters. Only a replay gets past it, and
// verify() finds that.
void TreeUpdater::defer_check(BlockNumber leaf, Resident& resident) {
  resident.entry = scheme_.digest(leaf, resident.contents);
  check_signature(leaf, resident);
  deferred_.add(leaf);
  tally().add(deferred_checks);
  tally().raise(most_deferred_checks, deferred_.size());
  // The leaf stays until then, even if its writes finish and the cache evicts it.
  ++resident.holds;
  resident.waiters.push_back({Waiter::Kind::nobody, 0, {}});
}

}  // namespace secnvm::tree_updater
