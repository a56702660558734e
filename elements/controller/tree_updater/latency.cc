// The parts of a write's latency from its persist's arrival until its sealing. The engine counts
// the rest.
#include "timeline/latency_parts.h"
#include "tree_updater/tree_updater.h"

namespace secnvm::tree_updater {

// Where the root follows, a job seals twice, and its write waits for the second.
void TreeUpdater::mark_sealing(Ticket ticket, Job& job) {
  note("seal", {ticket});
  job.times.sealed = now();
  job.times.hashed = due_time(job);
  // Jobs seal in order, so those behind a stalled one were waiting for room too.
  if (job.stalled) last_stall_ended_ = job.times.sealed;
  job.times.room_came = last_stall_ended_;
}

// Tells how much it counted.
Time TreeUpdater::count_latency(Ticket ticket, const Job& job) {
  if (!required(job.persist).requested) return {};
  const Job::Times& times = job.times;
  LatencySplit split(tally(), observer(), ticket, times.persist_came, now());
  split.until(times.blocks_came, write_part::metadata);
  split.until(times.scheduled, write_part::order);
  split.until(times.hashed - times.hashing, write_part::tree_wait);
  split.until(times.hashed, write_part::tree);
  split.until(times.room_came, write_part::room);
  split.until(times.sealed, write_part::order);
  return times.sealed - times.persist_came;
}

}  // namespace secnvm::tree_updater
