// A write: counter, pad, MAC, and then a persist, which the TreeUpdater turns into a commit.
// Writes take their counters, and commit, in persist order (policies/persist_queue.h).
#include "encryption_engine/encryption_engine.h"

namespace secnvm::engine {

void EncryptionEngine::receive(const WritePrepared& prepared) {
  Write& write = writes_.at(prepared.ticket);
  write.job = prepared.job;
  write.prepared = now();
  Page& page = page_of(write.block);
  if (write.purpose == Write::Purpose::reencryption)
    return persist_reencrypted(prepared.ticket, page);
  if (!page.counters) page.counters = prepared.counters;
  encrypt_ready_writes();
}

// Called whenever something that a write may be waiting for has happened.
void EncryptionEngine::encrypt_ready_writes() {
  unencrypted_.advance([&](Ticket ticket) { return try_to_encrypt(ticket); });
}

bool EncryptionEngine::try_to_encrypt(Ticket ticket) {
  const Write& write = writes_.at(ticket);
  if (!write.job || blocks_.at(write.block).reads > 0 || awaits_reencryption(write.block)) {
    return false;
  }
  Page& page = page_of(write.block);
  if (write.purpose == Write::Purpose::memoization) page.raising = false;
  if (scheme_.counters && !page.overflowed) {
    const Raise raise = raise_counter(write, required(page.counters));
    (raise.overflowed ? page.overflowed : page.counters) = raise.counters;
  }
  if (page.overflowed) return try_to_overflow(ticket, page);
  persist(ticket, page, {});
  return true;
}

Raise EncryptionEngine::raise_counter(const Write& write, const Block& counters) {
  const Slot slot = scheme_.layout.counter_of(write.block);
  if (!memoization_) return scheme_.counters->incremented(slot, counters);
  const Memoization::Plan plan =
      memoization_->plan(slot, counters, write.purpose == Write::Purpose::memoization);
  memoization_->carry_out(plan);
  return {plan.counters, plan.overflowed};
}

// Encrypts the write under the page's counters as they stand, and sends it on.
void EncryptionEngine::persist(Ticket ticket, Page& page, Persist persist) {
  Write& write = writes_.at(ticket);
  if (write.purpose != Write::Purpose::reencryption) encrypting_epoch_ = write.epoch;
  persist.job = required(write.job);
  if (write.requester) persist.requested = write.requester->arrival;
  persist.epoch = encrypting_epoch_;
  persist.counters = required(page.counters);
  persist.ciphertext = write.plaintext;
  const uint64_t counter = scheme_.counter_value(persist.counters, write.block);
  tally().raise(largest_counter, counter);
  persist.tags = scheme_.encrypt(persist.ciphertext, write.block, counter);
  ++page.uncommitted_writes;

  // Persists must leave in the order made, whatever their pads cost.
  Time work = scheme_.mac ? scheme_.mac->latency() : Time{};
  if (scheme_.pad) work += scheme_.counters->format().decode_latency() + scheme_.pad->latency();
  last_persist_leaves_ = std::max(last_persist_leaves_, now() + work);
  write.encrypting = now();
  write.encrypted = last_persist_leaves_;
  send(tree_updater_port, std::move(persist), last_persist_leaves_ - now());
}

void EncryptionEngine::receive(const CommitAck& ack) {
  const Write write = writes_.at(ack.ticket);
  writes_.erase(ack.ticket);
  --page_of(write.block).uncommitted_writes;
  if (write.purpose == Write::Purpose::reencryption) return block_reencrypted(write.block);

  if (write.requester) {
    count_latency(ack, write);
    send(write.requester->port, WriteAck{write.requester->ticket});
    boundary_log_.append(BoundaryEvent::Kind::acknowledged, now(), write.block, ack.ticket);
  }

  BlockUse& use = blocks_.at(write.block);
  if (use.newest_write == ack.ticket) use.newest_write.reset();
  --admitted_writes_;
  if (--admitted_by_epoch_.at(write.epoch) == 0) admitted_by_epoch_.erase(write.epoch);
  retire(write.block);
  admit_writes();
}

}  // namespace secnvm::engine
