// RMCC's pause (§IV-D2). The budget does not pay for an overflow that a jump has only brought
// forward, so a program could make these at will. Once an epoch's overflows have cost enough, all
// counters grow by one until it ends.
//
// The paper gives no threshold; ours is memo.pause_traffic, and free epochs are exempt.
#pragma once

#include "kernel/mechanism.h"
#include "policies/section.h"

namespace secnvm {

// The paper gives no number. It speaks of a slow-down by factors, which begins at twice the
// traffic.
inline const Share memo_pause_traffic{
    policy_section,
    "memo.pause_traffic",
    "100%",
    "0%",
    "1000000%",
    "A table steers no counter for the rest of an epoch, once the reads and writes of that epoch's "
    "overflows come to this share of memo.epoch."};

class OverflowWatch {
 public:
  OverflowWatch(const Settings& settings, uint64_t epoch_length, bool can_overflow)
      : limit_(std::max<uint64_t>(memo_pause_traffic(settings).of(epoch_length), 1)),
        pause_("pause of memoization", can_overflow) {}

  [[nodiscard]] bool paused() const { return accesses_ >= limit_; }

  // Tells whether the pause begins with this overflow.
  bool count_overflow(uint64_t accesses) {
    if (paused()) return false;
    accesses_ += accesses;
    if (paused()) pause_.fire();
    return paused();
  }
  void end_epoch() { accesses_ = 0; }

  void serialize(Archive& archive) { archive(accesses_); }

 private:
  const uint64_t limit_;
  const Mechanism pause_;
  uint64_t accesses_ = 0;
};

}  // namespace secnvm
