// Entries of the queue that blocks of some kinds share.
#pragma once

#include <deque>
#include <vector>

#include "policies/scheme.h"

namespace secnvm::wpq {

struct Pool {
  uint64_t capacity = 0;
  uint64_t threshold = 0;
  std::deque<BlockNumber> lingering;  // Oldest first.
  uint64_t at_device = 0;

  void serialize(Archive& archive) { archive(lingering, at_device); }
};

// One for everything, or one for data and then one for the rest. Refuses a queue that the scheme's
// largest commit would not fit.
std::vector<Pool> make_pools(const Settings& settings, const Scheme& scheme);

}  // namespace secnvm::wpq
