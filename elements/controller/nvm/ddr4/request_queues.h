// The read and write queues, which decide when the scheduler gets to see a request.
//
// Writes are held back and drained in batches, since turning the bus around costs time. Each keeps
// an entry of the write-pending queue occupied, so the rest of its batch may never come: a
// timeout starts the drain without it. Reads wait until the scheduler has taken the whole batch.
#pragma once

#include <deque>
#include <optional>
#include <vector>

#include "kernel/archive.h"
#include "nvm/ddr4/request.h"

namespace secnvm::nvm::ddr4 {

class RequestQueues {
 public:
  RequestQueues(const Settings& settings, size_t banks, Statistics& statistics);

  void add(const Request& request) { queue_of(request).waiting.push_back(request); }
  // A request that the scheduler may now have. It keeps its place until it is retired.
  std::optional<Request> release(Time now);
  void retire(const Request& request);

  [[nodiscard]] bool empty() const { return reads_.size() + writes_.size() == 0; }
  // When the oldest held write times out; `never` without one, and during a drain.
  [[nodiscard]] Time deadline() const;

  void serialize(Archive& archive) { archive(reads_, writes_, in_bank_, draining_); }

 private:
  struct Queue {
    uint64_t capacity;
    std::deque<Request> waiting{};
    uint64_t released = 0;

    [[nodiscard]] uint64_t size() const { return waiting.size() + released; }
    void serialize(Archive& archive) { archive(waiting, released); }
  };

  Queue& queue_of(const Request& request) { return request.is_write ? writes_ : reads_; }
  std::optional<Request> release_from(Queue& queue, uint64_t eligible);
  [[nodiscard]] bool should_drain(Time now) const;

  Statistics& statistics_;
  uint64_t bank_capacity_;
  uint64_t batch_;
  uint64_t idle_batch_;
  Time timeout_;

  Queue reads_;
  Queue writes_;
  std::vector<uint64_t> in_bank_;
  // So many of the oldest waiting writes are no longer held, and wait only for room.
  uint64_t draining_ = 0;
};

}  // namespace secnvm::nvm::ddr4
