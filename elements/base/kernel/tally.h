// Lets a policy or a workload count statistics of its own:
//   const Statistic spared = replacement_section.sum("mine.spared", "blocks", "Blocks spared.");
//   class Mine : public Replacement { ... tally_.add(spared); ... Tally tally_; };
//
// The counts go to the unit with which the Tally was constructed, and are reset, gathered and
// checkpointed with that unit's. Nothing is counted while the unit is still being made, nor by the
// copies of a policy that recovery and the crash explorer make for themselves.
#pragma once

#include <memory>

#include "kernel/statistics.h"

namespace secnvm {

class Tally {
 public:
  Tally();
  // For a unit's own objects.
  Tally(Statistics& statistics) : statistics_(std::make_shared<Statistics*>(&statistics)) {}

  void add(Statistic statistic, uint64_t amount = 1) const {
    if (*statistics_ != nullptr) (*statistics_)->add(statistic, amount);
  }
  void raise(Statistic statistic, uint64_t level) const {
    if (*statistics_ != nullptr) (*statistics_)->raise(statistic, level);
  }
  void record(Distribution distribution, Time time) const {
    if (*statistics_ != nullptr) (*statistics_)->record(distribution, time);
  }

 private:
  std::shared_ptr<Statistics*> statistics_;
};

}  // namespace secnvm
