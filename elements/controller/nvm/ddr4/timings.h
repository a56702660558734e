// The data sheet's times, each as a whole number of clocks.
#pragma once

#include "kernel/parameters.h"

namespace secnvm::nvm::ddr4 {

inline constexpr Time never = Time::max();

struct Timings {
  explicit Timings(const Settings& settings);

  // The first clock edge that is not before `time`.
  [[nodiscard]] Time edge(Time time) const { return (time + clock - Time(1)) / clock * clock; }

  Time clock;
  Time burst;  // 64 bytes on the bus.
  Time cl, cwl, rcd, rp, ras, rtp, wr;
  Time ccd_s, ccd_l, rrd_s, rrd_l, faw, wtr_s, wtr_l;
  Time read_to_write, rank_switch;
  Time rfc, refi;
};

}  // namespace secnvm::nvm::ddr4
