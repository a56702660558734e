#include "hosts/sst/memhierarchy/traffic_warnings.h"

namespace secnvm::below_caches {

void TrafficWarnings::warn(std::vector<std::string>& warnings, const std::string& here,
                           uint64_t writes) const {
  if (!saw_flush_) {
    warnings.push_back("no flush ever reached " + here +
                       ", so it got only the lines that the caches evicted; the result does not "
                       "show what it costs to make stores persistent");
  }
  if (writes > 0 && writes < 100 * undrained_blocks_) {
    warnings.push_back(
        "the cores ended the run, so nvm.writes lacks up to " + std::to_string(undrained_blocks_) +
        " blocks in each channel's write-pending queue, which can be over 1% of so short a run");
  }
  if (writes == 0) {
    warnings.push_back("no write reached " + here +
                       ": any stores stayed in the caches, which are not flushed at the end, so "
                       "the result shows the cost of reads alone");
  }
  if (saw_write_ && !saw_data_) {
    warnings.push_back("every write to " + here +
                       " was all zeros, so the stores carry no data (Ariel needs "
                       "writepayloadtrace=1): the timing holds, but a check of the values read or "
                       "recovered cannot tell old from new");
  }
}

}  // namespace secnvm::below_caches
