// How long a channel's memory lasts, if the run goes on for ever (docs/studies.md).
//
// The channel that wears out first counts. Over placements the rate of wear is their mean, and over
// a program's windows one block is taken to be the hottest in all.
#pragma once

#include "kernel/block_kind.h"
#include "nvm/parameters.h"

namespace secnvm::nvm {

// SecPM gives 10^7 to 10^9 for PCM.
inline const Count endurance{
    section,
    "nvm.endurance",
    "100000000",
    "0",
    "1000000000000",
    "Writes that a block survives: at least 1000, or 0 for a memory that does not wear out."};
inline const bool endurance_marked = timing_only(endurance);

class Lifetime {
 public:
  // Of a memory that does not wear out.
  Lifetime() = default;
  explicit Lifetime(const Settings& settings);

  // After a write: how many that block has had, and how many the channel.
  void count(Statistics& statistics, BlockKind kind, uint64_t of_block, uint64_t of_channel) const;

 private:
  double life_per_write_ = 0;
  uint64_t blocks_ = 0;
};

}  // namespace secnvm::nvm
