// How long a recovery takes, reckoned as Thoth's footnote 5 does: one step after another, with
// no overlap between banks.
//
// Nothing is cached, and on DDR4 no access finds its row open. Channels recover side by side. A
// scan of all memory is billed for the whole capacity, although the model visits only what was
// written.
#pragma once

#include <numeric>

#include "nvm/ddr4/geometry.h"
#include "nvm/ddr4/timings.h"
#include "nvm/parameters.h"
#include "nvm/timing_choice.h"
#include "policies/recovery_workspace.h"

namespace secnvm {

// Scanning a large memory can take longer than 64 bits of picoseconds hold.
using Seconds = std::chrono::duration<double>;

class RecoveryLatencies {
 public:
  // Of one channel. A stock memory does not tell its times, so the PCM's keys stand for them.
  explicit RecoveryLatencies(const Settings& settings) {
    if (nvm::timing(settings) != "ddr4") {
      read_ = nvm::read_latency(settings);
      write_ = nvm::write_latency(settings);
      return;
    }
    // As on PCM, no access finds its row open.
    const nvm::ddr4::Timings timings(settings);
    const Time row_and_bus =
        timings.rp + timings.rcd + nvm::ddr4::Geometry(settings).bursts_per_block() * timings.burst;
    read_ = row_and_bus + timings.cl;
    write_ = row_and_bus + timings.cwl + timings.wr;
  }

  [[nodiscard]] Seconds time_for(const RecoveryCost& cost, const Scheme& scheme) const {
    const auto total = [](const auto& by_kind) {
      return std::accumulate(by_kind.begin(), by_kind.end(), uint64_t{0});
    };
    const Seconds pad = scheme.pad ? scheme.pad->latency() : Time{};
    return read_ * total(cost.reads) + write_ * total(cost.writes) +
           Seconds(scheme.hash_time) * cost.hashes + pad * cost.pads;
  }

 private:
  Seconds read_{};
  Seconds write_{};
};

}  // namespace secnvm
