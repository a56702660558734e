// Which metadata blocks are on chip. Every use starts with a hold, which is one cache lookup.
#include "kernel/preload.h"
#include "tree_updater/tree_updater.h"

namespace secnvm::tree_updater {

uint8_t TreeUpdater::level_of(BlockNumber block) const {
  return layout_.kind_of(block) == BlockKind::tree ? layout_.position_of(block).level : 0;
}

void TreeUpdater::hold(BlockNumber block, Waiter waiter) {
  Resident& resident = store_[block];
  ++resident.holds;

  lookups_.push_back(waiter);
  send(cache_port, CacheLookup{block, layout_.kind_of(block), level_of(block), resident.dirty,
                               waiter.kind == Waiter::Kind::prefetch});
}

// Keeping to the trigger's level means that a chain of prefetches can only climb, and so ends.
void TreeUpdater::receive(const CacheSuggestion& suggestion) {
  const auto [block, trigger] = suggestion;
  if (layout_.kind_of(block) != layout_.kind_of(trigger) || level_of(block) != level_of(trigger))
    return;
  if (store_.find(block) != nullptr || fetches_in_flight_ == max_misses_) return;
  hold(block, {Waiter::Kind::prefetch, 0, {}});
}

void TreeUpdater::receive(const CacheAnswer& answer) {
  const Waiter waiter = lookups_.front();
  lookups_.pop_front();
  Resident& resident = store_.at(answer.block);
  resident.cached = true;
  if (answer.victim) {
    Resident& victim = store_.at(*answer.victim);
    // It has long been unused, and all of it is about to be written back or overwritten.
    preload(&victim, sizeof victim);
    victim.cached = false;
    evictions_.evicted(layout_.kind_of(*answer.victim), victim.dirty);
    settle(*answer.victim);
  }
  if (ideal_cache_ && resident.state == Resident::State::absent) {
    fill_at_once(answer.block, resident);
  }
  await(answer.block, resident, waiter);
}

void TreeUpdater::await(BlockNumber block, Resident& resident, Waiter waiter) {
  waiter.missed = resident.state != Resident::State::verified;
  if (waiter.kind == Waiter::Kind::child) {
    Resident::Fill& fill = store_.at(waiter.below).fill;
    fill.parent_known = now();
    fill.parent_missed = waiter.missed;
  }
  if (!waiter.missed) return wake(waiter, block);
  resident.waiters.push_back(waiter);
  if (resident.state == Resident::State::absent) {
    if (waiter.kind == Waiter::Kind::job && layout_.kind_of(block) == BlockKind::tree) {
      Job& job = jobs_.at(waiter.ticket);
      job.first_miss = job.first_miss.value_or(now());
    }
    return start_fill(block, resident);
  }
  tally().add(merged_misses);
  if (resident.state != Resident::State::unverified) return;
  answer_if_impatient(waiter, resident.contents);
  let_writes_ahead(block, resident);
}

void TreeUpdater::wake(const Waiter& waiter, BlockNumber block) {
  const Block& contents = store_.at(block).contents;
  switch (waiter.kind) {
    case Waiter::Kind::counter_read:
    case Waiter::Kind::impatient_counter_read:
      send(engine_port, CounterValue{waiter.ticket, contents, true, waiter.missed});
      return release(block);
    case Waiter::Kind::mac_read:
      send(engine_port,
           MacValue{waiter.ticket, mac_in(contents, layout_.mac_of(waiter.below).index)});
      return release(block);
    case Waiter::Kind::job:
      return block_ready_for(waiter.ticket, block);
    case Waiter::Kind::child:
      return finish_fill_step(waiter.below);
    case Waiter::Kind::nobody:
    case Waiter::Kind::prefetch:
      return release(block);
  }
}

void TreeUpdater::release(BlockNumber block) {
  --store_.at(block).holds;
  settle(block);
}

// A block that has lost its way is written back if dirty, and leaves once nobody holds it.
void TreeUpdater::settle(BlockNumber block) {
  const Resident& resident = store_.at(block);
  if (resident.cached) return;
  if (resident.dirty) return write_back(block);
  if (scheme_.tracks_counters() && layout_.kind_of(block) == BlockKind::counter) {
    scheme_.recovery_aid->forget(block, nullptr);
  }
  if (resident.holds == 0) store_.erase(block);
}

// In rounds, since writing a block back can make its parent dirty.
void TreeUpdater::flush_if_idle() {
  if (!flushing_ || !jobs_.empty()) return;
  for (const BlockNumber block : store_.keys()) {
    const Resident* resident = store_.find(block);
    if (resident != nullptr && resident->dirty) write_back(block);
  }
  seal_due_jobs();
}

void TreeUpdater::set_dirty(BlockNumber block, Resident& resident, bool dirty) {
  if (dirty) evictions_.turned_dirty(layout_.kind_of(block));
  if (!dirty) resident.dirty_slots.reset();
  if (std::exchange(resident.dirty, dirty) != dirty) {
    send(cache_port, CacheDirtiness{block, layout_.kind_of(block), dirty});
  }
}

}  // namespace secnvm::tree_updater
