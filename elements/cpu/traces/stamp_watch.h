// Stamps count from 0, as their own simulators play them. But a trace that was cut from a long run,
// or stamped by a machine's own counter, would then be nothing but a wait for its first record.
//
// So a first stamp later than 10 ms is taken for the start. One wait of over 0.1 ms and over half
// of the trace gets a warning, and a stamp more than an hour after the start is refused.
#pragma once

#include <string>
#include <vector>

#include "kernel/types.h"

namespace secnvm {

class StampWatch {
 public:
  explicit StampWatch(uint64_t hertz) : hertz_(hertz) {}

  [[nodiscard]] Clock clock() const { return Clock(hertz_); }
  // The tick, counted from the trace's start. Throws BadRecord if no run can wait so long.
  uint64_t take(uint64_t tick) {
    if (!has_begun_) begin(tick);
    tick = tick > start_ ? tick - start_ : 0;
    if (tick > latest_) advance_to(tick);
    return tick;
  }
  // Worded to follow the trace's name. A wait for the first record counts only if it is measured.
  void warn(std::vector<std::string>& warnings, bool start_is_measured) const;

 private:
  void begin(uint64_t tick);
  void advance_to(uint64_t tick);
  [[nodiscard]] std::string in_words(uint64_t ticks) const;

  uint64_t hertz_;
  bool has_begun_ = false;
  uint64_t start_ = 0;
  // These count from the start.
  uint64_t first_ = 0;
  uint64_t latest_ = 0;
  uint64_t longest_gap_ = 0;
};

}  // namespace secnvm
