// How long a recovery takes, reckoned as Thoth's footnote 5 does: one step after another, with
// no overlap between banks.
#pragma once

#include <numeric>

#include "nvm/parameters.h"
#include "policies/recovery_workspace.h"

namespace secnvm {

// Scanning a large memory can take longer than 64 bits of picoseconds hold.
using Seconds = std::chrono::duration<double>;

class RecoveryLatencies {
 public:
  explicit RecoveryLatencies(const Settings& settings)
      : read_(nvm::read_latency(settings)), write_(nvm::write_latency(settings)) {}

  [[nodiscard]] Seconds time_for(const RecoveryCost& cost, const Scheme& scheme) const {
    const auto total = [](const auto& by_kind) {
      return std::accumulate(by_kind.begin(), by_kind.end(), uint64_t{0});
    };
    const Seconds pad = scheme.pad ? scheme.pad->latency() : Time{};
    return read_ * total(cost.reads) + write_ * total(cost.writes) +
           Seconds(scheme.hash_time) * cost.hashes + pad * cost.pads;
  }

 private:
  Seconds read_;
  Seconds write_;
};

}  // namespace secnvm
