// Writes that wait to take a step in persist order: after the older writes of their page, which
// share a counter block, and after all writes of older epochs (PLP's Invariant 2).
//
// Epochs belong to the channel, so one core's barrier also cuts the others' epochs, and an eviction
// joins the open one. With two in flight, each write carries its own snapshot of the counter block,
// and the younger epoch's stay locked. A write is acknowledged with its root.
#pragma once

#include <algorithm>
#include <vector>

#include "kernel/archive.h"
#include "kernel/types.h"

namespace secnvm {

class PersistQueue {
 public:
  struct Entry {
    Ticket ticket = 0;
    uint64_t page = 0;
    uint64_t epoch = 0;
  };

  void push(const Entry& entry) { entries_.push_back(entry); }

  // Offers the step to each write that no other holds back, oldest first. `try_step` gets the
  // ticket, says whether the step was taken, and must leave this queue alone.
  template <class TryStep>
  void advance(TryStep try_step) {
    auto kept = entries_.begin();
    for (const Entry& entry : entries_) {
      const bool held = std::any_of(entries_.begin(), kept, [&](const Entry& older) {
        return older.page == entry.page || older.epoch < entry.epoch;
      });
      if (held || !try_step(entry.ticket)) *kept++ = entry;
    }
    entries_.erase(kept, entries_.end());
  }

  void serialize(Archive& archive) { archive(entries_); }

 private:
  std::vector<Entry> entries_;
};

}  // namespace secnvm
