// A read (Thoth §II-A). Ciphertext, counter and MAC are fetched side by side, and the pad is made
// while the ciphertext is on its way. The data is released once its MAC has been checked or, on a
// machine that uses it before that (PLP §VI), as soon as it is decrypted.
#include "encryption_engine/encryption_engine.h"

namespace secnvm::engine {

void EncryptionEngine::start_read(Ticket ticket) {
  Read& read = reads_.at(ticket);
  Page& page = page_of(read.block);
  if (page.locked || awaits_reencryption(read.block)) return page.parked_reads.push_back(ticket);
  ++page.reads;
  read.started = now();
  if (scheme_.counters) {
    ++read.answers_due;
    send(tree_updater_port, CounterRead{ticket, read.block, pad_before_verify_});
  } else {
    read.pad_ready = now();
  }
  fetch_ciphertext_and_mac(ticket);
}

void EncryptionEngine::fetch_ciphertext_and_mac(Ticket ticket) {
  Read& read = reads_.at(ticket);
  ++read.answers_due;
  send(queue_port, BlockRead{ticket, read.block, BlockKind::data});
  if (scheme_.has_mac_blocks()) {
    ++read.answers_due;
    send(tree_updater_port, MacRead{ticket, read.block});
  }
}

void EncryptionEngine::receive(const CounterValue& value) {
  Read& read = reads_.at(value.ticket);
  if (!read.pad_ready) {
    read.counter = scheme_.counter_value(value.counters, read.block);
    read.metadata_came = now();
    tally().raise(largest_counter, read.counter);
    const Time decoded = now() + scheme_.counters->format().decode_latency();
    read.pad_ready = scheme_.pad->ready({read.started, decoded, look_up_pad(read, value)});
    release_if_allowed(value.ticket, read);
  }
  if (value.verified) take_answer(value.ticket, read);
}

void EncryptionEngine::receive(const MacValue& value) {
  Read& read = reads_.at(value.ticket);
  read.mac = value.mac;
  take_answer(value.ticket, read);
}

void EncryptionEngine::receive(const BlockData& data) {
  Read& read = reads_.at(data.ticket);
  read.contents = data.contents;
  read.data_came = now();
  if (!scheme_.has_mac_blocks()) read.mac = data.co_located.mac;
  release_if_allowed(data.ticket, read);
  take_answer(data.ticket, read);
}

void EncryptionEngine::release_if_allowed(Ticket ticket, const Read& read) {
  if (!use_before_verify_ || !read.requester || !read.pad_ready || read.contents.size() == 0)
    return;
  set_timer({decrypted, ticket}, std::max(*read.pad_ready - now(), Time{}));
}

void EncryptionEngine::release_unverified(Ticket ticket) {
  const Read& read = reads_.at(ticket);
  Block plaintext = read.contents;
  scheme_.decrypt_unverified(plaintext, read.block, read.counter);
  respond(ticket, read, plaintext);
}

void EncryptionEngine::take_answer(Ticket ticket, Read& read) {
  if (--read.answers_due > 0) return;
  if (!use_before_verify_) read.metadata_came = now();
  const Time mac_check = scheme_.mac ? scheme_.mac->latency() : Time{};
  set_timer({verified, ticket}, std::max(required(read.pad_ready) - now(), mac_check));
}

void EncryptionEngine::finish_read(Ticket ticket) {
  Read& read = reads_.at(ticket);
  if (!scheme_.decrypt(read.contents, read.block, read.counter, read.mac)) {
    raise_alarm(read.block, "its MAC");
  }
  read.requester ? complete_request(ticket, read) : write_reencrypted(read);
  reads_.erase(ticket);
}

void EncryptionEngine::complete_request(Ticket ticket, const Read& read) {
  if (!use_before_verify_) respond(ticket, read, read.contents);

  if (read.raises_counter) write_to_raise_counter(read);
  --blocks_.at(read.block).reads;
  --page_of(read.block).reads;
  --admitted_reads_;
  retire(read.block);
  admit_reads();
}

void EncryptionEngine::respond(Ticket ticket, const Read& read, const Block& plaintext) {
  const Requester& requester = required(read.requester);
  count_latency(ticket, read);
  send(requester.port, ReadResponse{requester.ticket, plaintext, failures_ > 0});
}

void EncryptionEngine::raise_alarm(BlockNumber block, const char* against) {
  if (failures_++ > 0) return;
  first_failure_ = scheme_.layout.describe(block) + " does not match " + against;
}

}  // namespace secnvm::engine
