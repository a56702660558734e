// A hash unit for each level of the tree, which PLP's three schedules share (§V-A, §V-B).
//
// Out of order, each starts a hash every hash.interval and serves one epoch at a time. Nodes are
// fetched at admission. In order, an update that missed still pays for the fetch when its turn
// comes, once for all its levels (Figure 4); out of order, the rest of its epoch goes by.
#pragma once

#include <vector>

#include "policies/schedule/schedule.h"

namespace secnvm {

inline const Count persist_tracking_entries{
    policy_section, "ptt.entries", "64", "1", "4096", "Persists in PLP's persist tracking table."};
inline const Count epoch_tracking_entries{
    policy_section, "ett.entries", "2", "1", "4096", "Epochs in PLP's epoch tracking table."};
inline const bool tables_marked =
    timing_only(persist_tracking_entries) && timing_only(epoch_tracking_entries);
inline const Duration hash_interval{
    policy_section, "hash.interval", "1cycles",
    "0ps",          "10us",          "Out of order, how often a level's hash unit can start."};

class LevelPipeline {
 public:
  // Within an epoch, a level starts a hash every `interval`. It serves one epoch at a time.
  LevelPipeline(Time hash, Time interval) : hash_(hash), interval_(std::min(interval, hash)) {}

  // When the update's last hash is done.
  Time book(Time now, const TreeUpdate& update) {
    levels_.resize(std::max<size_t>(levels_.size(), update.level + update.hashes));
    for (unsigned step = 0; step < update.hashes; ++step) {
      Level& level = levels_[update.level + step];
      if (level.used) {
        now = std::max(now, level.last_start + (level.epoch == update.epoch ? interval_ : hash_));
      }
      level = {true, now, update.epoch};
      now += hash_;
    }
    return now;
  }

  [[nodiscard]] Time idle_from(unsigned level) const {
    return level < levels_.size() && levels_[level].used ? last_start(level) + hash_ : Time{};
  }
  [[nodiscard]] Time last_start(unsigned level) const { return levels_[level].last_start; }

  void serialize(Archive& archive) { archive(levels_); }

 private:
  struct Level {
    bool used = false;
    Time last_start{};
    uint64_t epoch = 0;
  };

  Time hash_;
  Time interval_;
  std::vector<Level> levels_;
};

}  // namespace secnvm
