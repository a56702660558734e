// An overflow in a counter tree's node changes its other children's counters too. Each of those
// children is then read past the cache, verified under its old counter, and signed under the new.
#include "tree_updater/tree_updater.h"

namespace secnvm::tree_updater {

bool TreeUpdater::waits_for_overflow_place(Ticket ticket, const Job& job) {
  if (has_overflow_place_ || scheme_.can_rebuild_tree() || !write_back_updates_parent(job.block)) {
    return false;
  }
  const std::optional<Slot> slot = layout_.parent_of(job.block);
  if (!slot || !plan_count(job.block, *slot).overflowed) return false;
  if (awaiting_overflow_place_.empty()) send(engine_port, OverflowPlace::wanted);
  awaiting_overflow_place_.push_back(ticket);
  return true;
}

void TreeUpdater::use_overflow_place() {
  has_overflow_place_ = true;
  for (const Ticket ticket : std::exchange(awaiting_overflow_place_, {})) {
    seal_write_back(ticket, jobs_.at(ticket));
  }
  if (std::exchange(has_overflow_place_, false)) send(engine_port, OverflowPlace::returned);
}

void TreeUpdater::start_node_overflow(Slot trigger, const Block& before, const Block& after) {
  ensure(std::exchange(has_overflow_place_, false), "a node overflows only with a place for it");
  tally().add(node_overflows);
  node_overflow_.fire();
  const Ticket ticket = next_job_++;
  NodeOverflow& overflow = node_overflows_[ticket];
  const std::vector<BlockNumber> children = layout_.children_of(trigger.block);
  for (Slot slot{trigger.block, 0}; slot.index < children.size(); ++slot.index) {
    const OutdatedSignature change{scheme_.tree->entry(slot, before),
                                   scheme_.tree->entry(slot, after)};
    if (slot.index == trigger.index || change.signed_under == change.entry) continue;
    // A child that an earlier overflow has yet to reach is still signed as before that one.
    outdated_.try_emplace(children[slot.index], change).first->second.entry = change.entry;
    overflow.children.push_back(children[slot.index]);
  }
  resign_children(ticket);
}

void TreeUpdater::resign_children(Ticket overflow) {
  NodeOverflow& work = node_overflows_.at(overflow);
  for (; !work.children.empty() && work.in_flight < resigning_window_; work.children.pop_front()) {
    ++work.in_flight;
    const Ticket ticket = start_rewriting(work.children.front());
    Job& job = jobs_.at(ticket);
    job.overflow = overflow;
    job.blocks_missing = 1;
    await(job.block, store_.at(job.block), {Waiter::Kind::job, ticket, {}});
  }
  if (work.in_flight > 0) return;
  node_overflows_.erase(overflow);
  send(engine_port, OverflowPlace::returned);
}

void TreeUpdater::leave_window(Ticket overflow) {
  --node_overflows_.at(overflow).in_flight;
  resign_children(overflow);
}

// A child that is dirty, or was written back meanwhile, gets its signature that way.
void TreeUpdater::seal_resigning(Ticket ticket) {
  const BlockNumber block = jobs_.at(ticket).block;
  Resident& child = store_.at(block);
  const auto outdated = outdated_.extract(block);
  if (!outdated || child.dirty) return finish_job(ticket);
  tally().add(resigned_blocks);
  child.entry = outdated.mapped().entry;
  Commit commit{ticket, {}, {}, {}};
  commit.write(block, layout_.kind_of(block), child.contents);
  complete(commit);
  send_down(std::move(commit));
}

}  // namespace secnvm::tree_updater
