// A set of addresses, kept as ranges.
#pragma once

#include <algorithm>
#include <map>

#include "kernel/archive.h"

namespace secnvm {

class AddressRanges {
 public:
  void add(uint64_t first, uint64_t end) {
    auto touching = firsts_by_end_.lower_bound(first);
    while (touching != firsts_by_end_.end() && touching->second <= end) {
      first = std::min(first, touching->second);
      end = std::max(end, touching->first);
      touching = firsts_by_end_.erase(touching);
    }
    firsts_by_end_[end] = first;
  }

  void remove(uint64_t first, uint64_t end) {
    add(first, end);  // So that they lie in one range.
    const auto joined = firsts_by_end_.extract(firsts_by_end_.lower_bound(end));
    if (joined.mapped() < first) firsts_by_end_[first] = joined.mapped();
    if (joined.key() > end) firsts_by_end_[joined.key()] = end;
  }

  [[nodiscard]] const auto& firsts_by_end() const { return firsts_by_end_; }

  [[nodiscard]] bool contains(uint64_t address) const {
    const auto range = firsts_by_end_.upper_bound(address);
    return range != firsts_by_end_.end() && range->second <= address;
  }

  [[nodiscard]] uint64_t bytes() const {
    uint64_t sum = 0;
    for (const auto& [end, first] : firsts_by_end_) sum += end - first;
    return sum;
  }

  void serialize(Archive& archive) { archive(firsts_by_end_); }

 private:
  std::map<uint64_t, uint64_t> firsts_by_end_;
};

}  // namespace secnvm
