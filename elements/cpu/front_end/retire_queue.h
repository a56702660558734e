// A core's loads, stores or flushes in flight. They finish in any order and leave in program order.
#pragma once

#include <algorithm>
#include <deque>

#include "kernel/archive.h"
#include "kernel/types.h"

namespace secnvm {

class RetireQueue {
 public:
  struct Entry {
    // The issue slot that it took, counted from the core's first.
    uint64_t slot = 0;
    // When it finishes; while it is pending, the earliest that it could.
    Time done{};
    bool pending = false;
  };

  explicit RetireQueue(size_t capacity) : capacity_(capacity) {}

  [[nodiscard]] bool empty() const { return entries_.empty(); }
  [[nodiscard]] bool full() const { return next_ - first_ == capacity_; }
  [[nodiscard]] const Entry& oldest() const { return entries_.front(); }
  // The number by which complete() will know the next entry.
  [[nodiscard]] uint64_t next_number() const { return next_; }
  // When everything so far has finished, if that is known yet.
  [[nodiscard]] std::optional<Time> all_done() const {
    return pending_ == 0 ? std::optional(latest_) : std::nullopt;
  }
  // The same for one entry, of which the latest is 1 back. One that has left finished long ago.
  [[nodiscard]] std::optional<Time> done(uint64_t back) const {
    if (back > entries_.size()) return Time{};
    const Entry& entry = entries_[entries_.size() - back];
    return entry.pending ? std::nullopt : std::optional(entry.done);
  }

  void push(const Entry& entry) {
    entries_.push_back(entry);
    ++next_;
    if (entry.pending) ++pending_;
    latest_ = std::max(latest_, entry.done);
  }

  void complete(uint64_t number, Time now) {
    Entry& entry = entries_[number - first_];
    entry.done = std::max(entry.done, now);
    entry.pending = false;
    --pending_;
    latest_ = std::max(latest_, now);
  }

  void pop() {
    entries_.pop_front();
    ++first_;
  }

  void serialize(Archive& archive) { archive(entries_, first_, next_, pending_, latest_); }

 private:
  size_t capacity_;
  std::deque<Entry> entries_;
  uint64_t first_ = 0;
  uint64_t next_ = 0;
  uint64_t pending_ = 0;
  Time latest_{};
};

}  // namespace secnvm
