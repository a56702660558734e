// A counter overflow (SecPM §3.5). Once the page's older requests are done, the write that
// overflowed commits with the new counter block and the status register. Every other block is
// then read, verified and written again in the background, as a persist that clears its pending
// bit. Only a request for a block that is still pending waits.
#include "encryption_engine/encryption_engine.h"

namespace secnvm::engine {

bool EncryptionEngine::awaits_reencryption(BlockNumber data) const {
  const auto found = reencryptions_.find(scheme_.layout.page_of(data));
  return found != reencryptions_.end() &&
         found->second.committed.pending(scheme_.layout.counter_of(data).index);
}

bool EncryptionEngine::has_overflow_place() const {
  return reencryptions_.size() + node_overflows_ < max_overflows_;
}

void EncryptionEngine::receive(OverflowPlace place) {
  if (place == OverflowPlace::wanted) {
    node_overflow_waits_ = true;
  } else {
    --node_overflows_;
  }
  offer_overflow_place();
}

// A node goes first, since all requests wait with it.
void EncryptionEngine::offer_overflow_place() {
  if (node_overflow_waits_ && has_overflow_place()) {
    node_overflow_waits_ = false;
    ++node_overflows_;
    send(tree_updater_port, OverflowPlace::granted);
  }
  page_overflow_waits_ = false;
  encrypt_ready_writes();
  admit_reads();
  admit_writes();
}

size_t EncryptionEngine::free_status_register() const {
  size_t number = 0;
  const auto has_it = [&](const auto& entry) { return entry.second.sent.number() == number; };
  while (std::any_of(reencryptions_.begin(), reencryptions_.end(), has_it)) ++number;
  return number;
}

bool EncryptionEngine::try_to_overflow(Ticket trigger, Page& page) {
  const BlockNumber data = writes_.at(trigger).block;
  const uint64_t number = scheme_.layout.page_of(data);
  if (!has_overflow_place()) {
    page_overflow_waits_ = overflow_stalls_all_;
    return false;
  }
  if (reencryptions_.count(number) != 0) return false;
  page.locked = page.reads > 0 || page.uncommitted_writes > 0;
  if (page.locked) return false;
  tally().add(overflows);
  overflow_.fire();

  const Slot slot = scheme_.layout.counter_of(data);
  const CounterFormat& format = scheme_.counters->format();
  ReencryptionStatus status(free_status_register(), number,
                            scheme_.counters->opened(slot.block, required(page.counters)));
  page.counters = std::exchange(page.overflowed, {});
  for (size_t index = 0; index < scheme_.layout.blocks_per_page(); ++index) {
    const bool changed =
        format.value(required(page.counters), index) != format.value(status.old_counters(), index);
    if (changed && index != slot.index) status.add_pending(index);
  }

  Persist first;
  first.cause = Persist::Cause::overflow;
  first.registers = status.begin();
  persist(trigger, page, std::move(first));
  ++page.users;
  read_blocks_to_reencrypt(reencryptions_[number] = {status, status});
  return true;
}

void EncryptionEngine::read_blocks_to_reencrypt(Reencryption& reencryption) {
  const ReencryptionStatus& status = reencryption.sent;
  for (size_t& index = reencryption.next_index;
       index < scheme_.layout.blocks_per_page() && reencryption.in_flight < reencryption_window_;
       ++index) {
    if (!status.pending(index)) continue;
    ++reencryption.in_flight;
    Read& read = reads_[next_ticket_];
    read.block = scheme_.layout.data_block(status.page(), index);
    read.counter = scheme_.counter_value(status.old_counters(), read.block);
    read.pad_ready = now() + scheme_.pad->latency();
    fetch_ciphertext_and_mac(next_ticket_++);
  }
}

void EncryptionEngine::write_reencrypted(const Read& read) {
  writes_[next_ticket_] = {Write::Purpose::reencryption, {}, read.block, 0, {}, read.contents};
  send(tree_updater_port, PrepareWrite{next_ticket_++, read.block});
}

void EncryptionEngine::persist_reencrypted(Ticket ticket, Page& page) {
  const BlockNumber data = writes_.at(ticket).block;
  Reencryption& reencryption = reencryptions_.at(scheme_.layout.page_of(data));
  Persist next;
  next.cause = Persist::Cause::reencryption;
  next.origin = reencryption.origin;
  next.registers = reencryption.sent.finish_block(scheme_.layout.counter_of(data).index);
  persist(ticket, page, std::move(next));
}

void EncryptionEngine::block_reencrypted(BlockNumber data) {
  Reencryption& reencryption = reencryptions_.at(scheme_.layout.page_of(data));
  if (reencryption.origin != Origin::warm_up) tally().add(reencrypted_blocks);
  reencryption.committed.finish_block(scheme_.layout.counter_of(data).index);
  if (!window_covers_queue_) return leave_window(data);
  send(queue_port, WriteWatch{0, data});
  restart_parked_reads(data);
  encrypt_ready_writes();
}

void EncryptionEngine::restart_parked_reads(BlockNumber data) {
  for (const Ticket ticket : std::exchange(page_of(data).parked_reads, {})) start_read(ticket);
}

void EncryptionEngine::leave_window(BlockNumber data) {
  Reencryption& reencryption = reencryptions_.at(scheme_.layout.page_of(data));
  --reencryption.in_flight;
  read_blocks_to_reencrypt(reencryption);
  restart_parked_reads(data);
  if (reencryption.in_flight > 0) return encrypt_ready_writes();
  reencryptions_.erase(scheme_.layout.page_of(data));
  leave_page(data);
  offer_overflow_place();
}

}  // namespace secnvm::engine
