// From a job's having its blocks to its sealing: book its hashes, and wait for them and for room.
#include "tree_updater/tree_updater.h"

namespace secnvm::tree_updater {

void TreeUpdater::schedule_ready_persists() {
  unscheduled_.advance([&](Ticket ticket) {
    Job& job = jobs_.at(ticket);
    if (job.blocks_missing > 0) return false;
    if (scheme_.grouping->orders_roots()) scheduling_epoch_ = required(job.persist).epoch;
    schedule(ticket, job);
    return true;
  });
}

void TreeUpdater::schedule(Ticket ticket, Job& job) {
  const TreePosition start =
      job.persist ? TreePosition{0, layout_.page_of(job.block)} : layout_.position_of(job.block);
  TreeUpdate update{ticket, scheduling_epoch_, start.level, hashes_for(job), {}};
  if (job.persist && !scheme_.recovery_aid && update.hashes == layout_.levels()) {
    update.leaf = start.index;
  }
  if (misses_stall_) update.stall = job.miss_time;
  job.epoch = scheduling_epoch_;
  job.due = job.times.scheduled = now();
  job.times.hashing = update.hashes * scheme_.hash_time;
  if (update.hashes > 0) book(update, job);
  // A node frees a shadow slot before it takes one, and is what makes room, so it never queues.
  if (start.level > 0) return set_timer({node_hashed, ticket}, job.due - now());
  unsealed_.push_back(ticket);
  if (job.due > now()) set_timer({job_due, ticket}, job.due - now());
}

unsigned TreeUpdater::hashes_for(const Job& job) const {
  const bool touches_a_node = job.node_updates > 0 || layout_.kind_of(job.block) == BlockKind::tree;
  unsigned hashes = scheme_.tree ? scheme_.tree->hashes_in_a_row(job.node_updates) : 0;
  if (hashes > 0 && job.persist) hashes = scheme_.reach_policy->hashes_awaited(hashes);
  return hashes + (scheme_.recovery_aid && touches_a_node ? scheme_.recovery_aid->hashes() : 0);
}

void TreeUpdater::book(const TreeUpdate& update, Job& job) {
  const Booking booking = scheme_.schedule->book(now(), update);
  job.due = booking.done;
  tally().add(schedule_wait, booking.done - now() - update.hashes * scheme_.hash_time);
  if (!booking.leader) return;
  tally().add(coalesced_updates);
  Job& leader = jobs_.at(booking.leader->job);
  leader.node_updates = booking.leader->hashes;
  leader.follower = update.job;
}

Time TreeUpdater::due_time(const Job& job) const {
  return job.follower ? due_time(jobs_.at(*job.follower)) : job.due;
}

bool TreeUpdater::has_room_for(const Job& job) const {
  if (job.persist && scheme_.has_pub() && pub_room_ == 0) return false;
  if (!scheme_.recovery_aid) return true;
  return scheme_.recovery_aid->has_room(job.persist ? scheme_.tracked_per_write() : 1);
}

// Where the root follows, blocks wait only for the roots of older epochs (PLP §IV-B1).
bool TreeUpdater::may_seal(Job& job) {
  if (scheme_.grouping->root_follows()) {
    return rootless_.empty() || jobs_.at(rootless_.front()).epoch == job.epoch;
  }
  if (!is_due(job)) return false;
  if (has_room_for(job)) return true;
  if (!std::exchange(job.stalled, true)) tally().add(room_stalls);
  return false;
}

void TreeUpdater::seal_due_jobs() {
  while (true) {
    if (!unsealed_.empty() && may_seal(jobs_.at(unsealed_.front()))) {
      const Ticket ticket = unsealed_.front();
      unsealed_.pop_front();
      Job& job = jobs_.at(ticket);
      mark_sealing(ticket, job);
      job.persist ? seal_persist(ticket, job) : seal_write_back(ticket, job);
    } else if (!rootless_.empty() && is_due(jobs_.at(rootless_.front()))) {
      mark_sealing(rootless_.front(), jobs_.at(rootless_.front()));
      seal_oldest_root();
    } else {
      return;
    }
  }
}

}  // namespace secnvm::tree_updater
