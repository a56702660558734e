// Requests wait here, and nowhere else, when the controller is full. A read is forwarded from
// any write not yet committed, and a write waits for older reads of its block.
#include "encryption_engine/encryption_engine.h"
#include "kernel/text.h"

namespace secnvm::engine {

void EncryptionEngine::receive(Port port, const ReadRequest& request) {
  tally().add(reads);
  const BlockNumber block = block_of(request.address);
  boundary_log_.append(BoundaryEvent::Kind::read, now(), block);
  BlockUse& use = blocks_[block];
  if (use.newest_write) {
    tally().add(forwarded_reads);
    return send(
        port, ReadResponse{request.ticket, writes_.at(*use.newest_write).plaintext, failures_ > 0});
  }
  if (memoization_) memoization_->count_access();
  ++use.reads;
  note("ticket", {next_ticket_, block.value});
  Read& read = reads_[next_ticket_];
  read.requester = {port, request.ticket, now()};
  read.block = block;
  waiting_reads_.push_back(next_ticket_++);
  admit_reads();
}

void EncryptionEngine::receive(Port port, const WriteRequest& request) {
  if (request.data.size() != scheme_.layout.block_bytes()) {
    throw InputError("a write of " + std::to_string(request.data.size()) +
                     " bytes came to a controller with block_bytes = " +
                     std::to_string(scheme_.layout.block_bytes()));
  }
  tally().add(writes);
  const BlockNumber block = block_of(request.address);
  boundary_log_.append(BoundaryEvent::Kind::write, now(), block, next_ticket_, &request.data);
  note("ticket", {next_ticket_, block.value});
  arriving_epoch_has_writes_ = true;
  if (memoization_) memoization_->count_access();
  enqueue({Write::Purpose::request,
           Requester{port, request.ticket, now()},
           block,
           arriving_epoch_,
           {},
           request.data});
}

void EncryptionEngine::enqueue(Write write) {
  blocks_[write.block].newest_write = next_ticket_;
  writes_[next_ticket_] = std::move(write);
  waiting_writes_.push_back(next_ticket_++);
  admit_writes();
}

void EncryptionEngine::receive(PersistBarrier /*barrier*/) {
  if (!std::exchange(arriving_epoch_has_writes_, false)) return;
  tally().add(epochs);
  ++arriving_epoch_;
  boundary_log_.append(BoundaryEvent::Kind::barrier, now());
}

BlockNumber EncryptionEngine::block_of(Address address) const {
  const AddressMap& map = scheme_.layout.addresses();
  if (address.value >= map.capacity() || map.channel_of(address) != channel_ ||
      !map.starts_a_block(address)) {
    throw InputError(hexadecimal(address.value) + " is not the address of a block of channel " +
                     std::to_string(channel_) +
                     "; check nvm.capacity, nvm.channels and block_bytes");
  }
  return map.block_of(address);
}

void EncryptionEngine::admit_reads() {
  if (stalled_by_overflow()) return;
  for (; !waiting_reads_.empty() && admitted_reads_ < max_reads_; waiting_reads_.pop_front()) {
    ++admitted_reads_;
    ++page_of(reads_.at(waiting_reads_.front()).block).users;
    start_read(waiting_reads_.front());
  }
}

void EncryptionEngine::admit_writes() {
  if (stalled_by_overflow()) return;
  for (; !waiting_writes_.empty(); waiting_writes_.pop_front()) {
    const Ticket ticket = waiting_writes_.front();
    Write& write = writes_.at(ticket);
    if (!has_room_for(write)) return;
    write.admitted = now();
    ++admitted_writes_;
    ++admitted_by_epoch_[write.epoch];
    ++page_of(write.block).users;
    unencrypted_.push({ticket, scheme_.layout.page_of(write.block), write.epoch});
    send(tree_updater_port, PrepareWrite{ticket, write.block});
  }
}

bool EncryptionEngine::has_room_for(const Write& write) const {
  return admitted_writes_ < write_limits_.persists &&
         (admitted_by_epoch_.size() < write_limits_.epochs ||
          admitted_by_epoch_.find(write.epoch) != nullptr);
}

void EncryptionEngine::leave_page(BlockNumber data) {
  if (--page_of(data).users == 0) pages_.erase(scheme_.layout.page_of(data));
}

// A request for this block is done, which a write may have been waiting for.
void EncryptionEngine::retire(BlockNumber data) {
  const BlockUse& use = blocks_.at(data);
  if (use.reads == 0 && !use.newest_write) blocks_.erase(data);
  leave_page(data);
  encrypt_ready_writes();
}

}  // namespace secnvm::engine
