// A miss. The block is read while its parent is looked up, and so on up to the first ancestor
// that is on chip. Each block is hashed as it arrives, and trusted once its parent is and agrees.
#include "tree_updater/tree_updater.h"

namespace secnvm::tree_updater {

bool TreeUpdater::in_tree(BlockNumber block) const {
  return scheme_.tree && layout_.kind_of(block) != BlockKind::mac;
}

// An ideal cache never evicts, so it has held a new block since the start.
void TreeUpdater::fill_at_once(BlockNumber block, Resident& resident) {
  resident.contents = scheme_.unpacked(block, boot_image_).contents;
  resident.state = Resident::State::verified;
  if (scheme_.can_rebuild_tree() && in_tree(block)) {
    resident.entry = scheme_.digest(block, resident.contents);
  }
  if (growth_.bring_up_to_date(block, resident.contents)) set_dirty(block, resident, true);
}

void TreeUpdater::start_fill(BlockNumber block, Resident& resident) {
  note("fill", {block.value});
  resident.state = Resident::State::fetching;
  resident.fill = {1, now(), now(), false, {}, false};
  if (const auto parent = in_tree(block) ? layout_.parent_of(block) : std::nullopt) {
    ++resident.fill.steps_left;
    hold(parent->block, {Waiter::Kind::child, 0, block});
  }
  if (fetches_in_flight_ < max_misses_) return fetch(block);
  tally().add(delayed_misses);
  waiting_fetches_.push_back(block);
}

void TreeUpdater::fetch(BlockNumber block) {
  ++fetches_in_flight_;
  send(queue_port, BlockRead{block.value, block, layout_.kind_of(block)});
}

void TreeUpdater::receive(const BlockData& data) {
  const BlockNumber block{data.ticket};
  if (layout_.kind_of(block) == BlockKind::shadow) return;
  --fetches_in_flight_;
  if (!waiting_fetches_.empty()) {
    fetch(waiting_fetches_.front());
    waiting_fetches_.pop_front();
  }
  Resident& resident = store_.at(block);
  const BlockWrite fetched = scheme_.unpacked(block, data.contents, data.co_located);
  resident.contents = fetched.contents;
  resident.fill.signature = fetched.co_located.mac;
  resident.state = Resident::State::unverified;
  for (const Waiter& waiter : resident.waiters) {
    answer_if_impatient(waiter, resident.contents);
    if (waiter.kind == Waiter::Kind::child) store_.at(waiter.below).fill.parent_known = now();
  }
  if (!in_tree(block)) return finish_fill_step(block);
  const DataMac* signer = scheme_.tree->signer();
  Time hashing = signer != nullptr ? signer->latency() : scheme_.hash_time;
  if (checks_itself(block, resident)) {
    // The dummy counter is known only now.
    hashing = std::max(hashing, required(signer).ready({resident.fill.started, now()}) - now());
  }
  set_timer({fill_hashed, block.value}, hashing);
}

void TreeUpdater::answer_if_impatient(const Waiter& waiter, const Block& contents) {
  if (waiter.kind != Waiter::Kind::impatient_counter_read) return;
  send(engine_port, CounterValue{waiter.ticket, contents, false, true});
}

void TreeUpdater::finish_fill_step(BlockNumber block) {
  Resident& resident = store_.at(block);
  if (--resident.fill.steps_left > 0) return let_writes_ahead(block, resident);
  const Time ready = signature_ready(block, resident);
  if (ready > now()) return set_timer({fill_checked, block.value}, ready - now());
  finish_fill(block);
}

// The work on a signature starts as soon as the parent's counter is there, trusted or not.
Time TreeUpdater::signature_ready(BlockNumber block, Resident& resident) {
  if (!in_tree(block) || scheme_.tree->signer() == nullptr) return now();
  PadInputs inputs{resident.fill.started, resident.fill.parent_known};
  const std::optional<Slot> slot = layout_.parent_of(block);
  if (const Counters* counters = scheme_.tree->write_counters(); slot && counters != nullptr) {
    inputs.counter += counters->format().decode_latency();
    Memoization* memoization = memoization_for(block);
    if (memoization != nullptr && outdated_.count(block) == 0) {
      const Block& parent = store_.at(slot->block).contents;
      inputs.memoized =
          memoization->look_up(counters->value(*slot, parent), resident.fill.parent_missed);
      resident.raises_for_read = !inputs.memoized && write_back_updates_parent(block) &&
                                 memoization->wants_update(*slot, parent);
    }
  }
  return scheme_.tree->signer()->ready(inputs);
}

void TreeUpdater::finish_fill(BlockNumber block) {
  Resident& resident = store_.at(block);
  note("filled", {block.value});
  resident.state = Resident::State::verified;
  if (in_tree(block)) verify(block, resident);
  if (growth_.bring_up_to_date(block, resident.contents)) set_dirty(block, resident, true);
  if (resident.raises_for_read) write_back(block);
  // Each waiter holds the block, so it outlives all but the last of them.
  for (const Waiter& waiter : std::exchange(resident.waiters, {})) wake(waiter, block);
}

void TreeUpdater::verify(BlockNumber block, Resident& resident) {
  tally().add(verifications);
  const std::optional<Slot> parent = layout_.parent_of(block);
  uint64_t entry = 0;
  if (const auto outdated = outdated_.find(block); outdated != outdated_.end()) {
    entry = outdated->second.signed_under;
  } else if (parent) {
    entry = scheme_.tree->entry(*parent, store_.at(parent->block).contents);
  } else {
    entry = registers_.read(root_register + layout_.root_index(block));
  }
  if (deferred_.remove(block)) {
    // Writes since the leaf came have added the same to both sides.
    if (resident.entry != entry) send(engine_port, TreeAlarm{block});
  } else {
    resident.entry = entry;
    check_signature(block, resident);
  }
  if (parent) release(parent->block);
}

void TreeUpdater::check_signature(BlockNumber block, const Resident& resident) {
  const BlockWrite fetched{
      block, layout_.kind_of(block), resident.contents, {resident.fill.signature}};
  if (!scheme_.tree->agrees(fetched, resident.entry)) send(engine_port, TreeAlarm{block});
}

}  // namespace secnvm::tree_updater
