// Requests wait here, and nowhere else, when the controller is full. Reads and writes queue apart,
// so this also knows each block's requests: a read is forwarded from any write that is not yet
// committed, and a write waits for the older reads of its block.
#pragma once

#include <deque>

#include "kernel/table.h"
#include "policies/schedule/schedule.h"

namespace secnvm::engine {

class Admission {
 public:
  Admission(uint64_t read_limit, Tracking write_limits)
      : read_limit_(read_limit), write_limits_(write_limits) {}

  [[nodiscard]] std::optional<Ticket> newest_write(BlockNumber block) const {
    const BlockUse* use = blocks_.find(block);
    return use != nullptr ? use->newest_write : std::nullopt;
  }
  [[nodiscard]] bool has_reads(BlockNumber block) const { return blocks_.at(block).reads > 0; }
  [[nodiscard]] size_t waiting() const { return waiting_reads_.size() + waiting_writes_.size(); }

  void queue_read(Ticket ticket, BlockNumber block) {
    ++blocks_[block].reads;
    waiting_reads_.push_back(ticket);
  }
  void queue_write(Ticket ticket, BlockNumber block, uint64_t epoch) {
    blocks_[block].newest_write = ticket;
    waiting_writes_.emplace_back(ticket, epoch);
  }

  // Each gives the oldest that waits, if there is room for it.
  std::optional<Ticket> admit_read() {
    if (waiting_reads_.empty() || reads_ >= read_limit_) return {};
    const Ticket ticket = waiting_reads_.front();
    waiting_reads_.pop_front();
    ++reads_;
    return ticket;
  }
  std::optional<Ticket> admit_write() {
    if (waiting_writes_.empty() || writes_ >= write_limits_.persists) return {};
    const auto [ticket, epoch] = waiting_writes_.front();
    if (by_epoch_.size() >= write_limits_.epochs && by_epoch_.find(epoch) == nullptr) return {};
    waiting_writes_.pop_front();
    ++writes_;
    ++by_epoch_[epoch];
    return ticket;
  }

  void retire_read(BlockNumber block) {
    --reads_;
    BlockUse& use = blocks_.at(block);
    if (--use.reads == 0 && !use.newest_write) blocks_.erase(block);
  }
  // The block's reads were older, and none has come since without being forwarded.
  void retire_write(Ticket ticket, BlockNumber block, uint64_t epoch) {
    --writes_;
    if (--by_epoch_.at(epoch) == 0) by_epoch_.erase(epoch);
    if (blocks_.at(block).newest_write == ticket) blocks_.erase(block);
  }

  void serialize(Archive& archive) {
    archive(waiting_reads_, waiting_writes_, reads_, writes_, by_epoch_, blocks_);
  }

 private:
  struct BlockUse {
    unsigned reads = 0;
    std::optional<Ticket> newest_write;
  };

  const uint64_t read_limit_;
  const Tracking write_limits_;

  std::deque<Ticket> waiting_reads_;
  std::deque<std::pair<Ticket, uint64_t>> waiting_writes_;  // Each with its epoch.
  uint64_t reads_ = 0;                                      // These three count the admitted ones.
  uint64_t writes_ = 0;
  Table<uint64_t, uint64_t> by_epoch_;
  Table<BlockNumber, BlockUse> blocks_;
};

}  // namespace secnvm::engine
