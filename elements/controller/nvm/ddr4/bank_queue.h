// The order within one bank: capped FR-FCFS. Row hits go first, but only so many may overtake the
// oldest request. A request that has had a command keeps the bank until its last burst.
#pragma once

#include <algorithm>
#include <optional>
#include <vector>

#include "kernel/archive.h"
#include "nvm/ddr4/request.h"

namespace secnvm::nvm::ddr4 {

class BankQueue {
 public:
  struct Entry {
    Request request;
    uint64_t turn = 0;  // Lower is older, over the whole channel.
    unsigned bursts_left = 0;
  };

  void add(const Entry& entry) { entries_.push_back(entry); }
  [[nodiscard]] bool empty() const { return entries_.empty(); }
  [[nodiscard]] bool has_begun() const { return begun_; }
  [[nodiscard]] const Entry& operator[](size_t place) const { return entries_[place]; }

  // The place of the request to serve.
  [[nodiscard]] size_t choose(std::optional<uint64_t> open_row, uint64_t cap) const {
    if (begun_ || !open_row || overtakes_ >= cap) return 0;
    const auto hit = std::find_if(entries_.begin(), entries_.end(), [&](const Entry& entry) {
      return entry.request.location.row == open_row;
    });
    return hit != entries_.end() ? hit - entries_.begin() : 0;
  }

  void begin(size_t place) {
    begun_ = true;
    overtakes_ = place == 0 ? 0 : overtakes_ + 1;
    std::rotate(entries_.begin(), entries_.begin() + place, entries_.begin() + place + 1);
  }

  // Gives the request, if that was its last burst.
  std::optional<Request> count_burst() {
    if (--entries_.front().bursts_left > 0) return {};
    const Request finished = entries_.front().request;
    entries_.erase(entries_.begin());
    begun_ = false;
    return finished;
  }

  void serialize(Archive& archive) { archive(entries_, begun_, overtakes_); }

 private:
  // Oldest first, except that the one which has begun is in front.
  std::vector<Entry> entries_;
  bool begun_ = false;
  uint64_t overtakes_ = 0;
};

}  // namespace secnvm::nvm::ddr4
