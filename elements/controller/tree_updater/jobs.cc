// A job holds the blocks that it will change, from its start until its commit is acknowledged.
#include "tree_updater/tree_updater.h"

namespace secnvm::tree_updater {

void TreeUpdater::receive(const PrepareWrite& prepare) {
  const Ticket ticket = next_job_++;
  Job& job = jobs_[ticket];
  job.block = prepare.data;
  job.engine_ticket = prepare.ticket;
  if (!scheme_.counters) return send(engine_port, WritePrepared{prepare.ticket, ticket, {}});

  BlockNumber node = layout_.counter_of(prepare.data).block;
  hold_for(ticket, job, node);
  if (scheme_.has_mac_blocks()) hold_for(ticket, job, layout_.mac_of(prepare.data).block);
  for (unsigned level = 0; level < scheme_.reach; ++level) {
    const std::optional<BlockNumber> parent = parent_to_hold(node);
    if (!parent) break;
    node = *parent;
    hold_for(ticket, job, node);
  }
}

void TreeUpdater::receive(Persist& persist) {
  Job& job = jobs_.at(persist.job);
  job.node_updates = persist.cause == Persist::Cause::reencryption ? 0 : scheme_.reach;
  if (memoization_ && persist.cause != Persist::Cause::reencryption) memoization_->count_access();
  unscheduled_.push({persist.job, layout_.page_of(job.block), persist.epoch});
  job.persist = std::move(persist);
  job.times.persist_came = now();
  schedule_ready_persists();
}

// It holds the block without a lookup, which would bring it into the cache.
Ticket TreeUpdater::start_rewriting(BlockNumber block) {
  note("rewrite", {next_job_, block.value});
  Job& job = jobs_[next_job_];
  job.block = block;
  job.held.push_back(block);
  ++store_[block].holds;
  return next_job_++;
}

void TreeUpdater::write_back(BlockNumber block) {
  if (std::exchange(store_.at(block).write_back_pending, true)) return;
  const Ticket ticket = start_rewriting(block);
  Job& job = jobs_.at(ticket);
  job.node_updates = write_back_updates_parent(block) ? 1 : 0;
  const auto parent = job.node_updates > 0 ? parent_to_hold(block) : std::nullopt;
  if (parent) return hold_for(ticket, job, *parent);
  if (hashes_for(job) > 0) return schedule(ticket, job);
  seal_write_back(ticket, job);
}

bool TreeUpdater::write_back_updates_parent(BlockNumber block) const {
  return in_tree(block) && layout_.position_of(block).level >= scheme_.reach;
}

void TreeUpdater::hold_for(Ticket ticket, Job& job, BlockNumber block) {
  job.held.push_back(block);
  ++job.blocks_missing;
  hold(block, {Waiter::Kind::job, ticket, {}});
}

void TreeUpdater::block_ready_for(Ticket ticket, BlockNumber block) {
  Job& job = jobs_.at(ticket);
  --job.blocks_missing;
  job.times.blocks_came = now();
  if (job.first_miss && layout_.kind_of(block) == BlockKind::tree)
    job.miss_time = now() - *job.first_miss;
  if (job.overflow) return set_timer({block_resigned, ticket}, scheme_.tree->signer()->ready({}));
  if (!job.engine_ticket) return schedule(ticket, job);
  if (block == layout_.counter_of(job.block).block) {
    send(engine_port, WritePrepared{*job.engine_ticket, ticket, store_.at(block).contents});
  }
  if (job.persist && job.blocks_missing == 0) schedule_ready_persists();
}

void TreeUpdater::finish_job(Ticket ticket) {
  const Job& job = jobs_.at(ticket);
  if (job.engine_ticket) {
    send(engine_port, CommitAck{*job.engine_ticket, count_latency(ticket, job)});
  }
  for (const BlockNumber block : job.held) release(block);
  if (job.overflow) {
    window_covers_queue_ ? send(queue_port, WriteWatch{*job.overflow, job.block})
                         : leave_window(*job.overflow);
  }
  jobs_.erase(ticket);
}

}  // namespace secnvm::tree_updater
