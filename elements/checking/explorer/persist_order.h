// PLP's Invariant 2, seen from outside: no write survives unless all those of older epochs do.
#pragma once

#include <limits>
#include <optional>

#include "explorer/examiner.h"

namespace secnvm {

// A block that lost a write although one of a later epoch survived. Each block must hold a value
// that the oracle allows.
inline std::optional<BlockNumber> overtaken_across_epochs(const Oracle& oracle,
                                                          const Examiner::Readings& readings) {
  uint64_t latest_survivor = oracle.latest_acknowledged_epoch();
  uint64_t earliest_loss = std::numeric_limits<uint64_t>::max();
  BlockNumber loser;
  for (const BlockNumber block : oracle.blocks_in_flight()) {
    const Examiner::Reading& reading = readings.at(block);
    const Oracle::Owed& owed = *reading.owed;
    const std::vector<Oracle::Write>& writes = owed.in_flight;
    // Several writes may have this value. The block gets the benefit of each doubt.
    const auto holds = [&value = reading.plaintext](const Oracle::Write& write) {
      return write.value == value;
    };
    if (reading.plaintext != owed.acknowledged) {
      latest_survivor =
          std::max(latest_survivor, std::find_if(writes.begin(), writes.end(), holds)->epoch);
    }
    const auto first_lost = std::find_if(writes.rbegin(), writes.rend(), holds).base();
    if (first_lost != writes.end() && first_lost->epoch < earliest_loss) {
      earliest_loss = first_lost->epoch;
      loser = block;
    }
  }
  return earliest_loss < latest_survivor ? std::optional(loser) : std::nullopt;
}

}  // namespace secnvm
