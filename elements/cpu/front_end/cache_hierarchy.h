// A group's caches, as tags: an L1 and an L2 for each core, and a shared last level.
//
// A fill goes into all three levels, and each evicts on its own: none includes another. A line is
// dirty in at most one cache, Line::dirty_in. A store moves that mark to its core's L1, and an
// eviction from the marked cache moves it one level down, or out to memory. Evicting any other
// copy is silent. So a dirty line can be neither lost nor written twice.
//
// A store invalidates the other cores' copies. That, and reading another core's dirty line, take as
// long as a hit in the last level. A request leaves for memory after all three look-ups.
#pragma once

#include <array>

#include "front_end/cache_tags.h"
#include "front_end/statistics.h"
#include "kernel/parameters.h"
#include "kernel/statistics.h"

namespace secnvm {

class CacheHierarchy {
 public:
  enum Level : uint8_t { l1, l2, llc, memory };

  CacheHierarchy(const Settings& settings, LineTable& lines, Statistics& statistics);

  // Whether the access would hit, and change nothing outside this core's own caches.
  [[nodiscard]] bool stays_private(CoreId core, LineId id) const;
  // Counts the access. On a hit, brings the line to the core's L1 and gives the latency.
  std::optional<Time> access(CoreId core, LineId id, bool stores) {
    return hit_in_l1(core, id, stores) ? latency_[l1] : look_up(core, id, stores);
  }
  // Most accesses find a line of the core's own in its L1. Does such an access, and no other.
  bool hit_in_l1(CoreId core, LineId id, bool stores) {
    Line& line = lines_[id];
    const CacheId own = cache_of(core, l1);
    if (line.user != core || line.filling || line.prefetched ||
        !caches_[own].touch(line.block, id)) {
      return false;
    }
    statistics_.add(front_end_statistics::l1.hits);
    if (stores) line.dirty_in = own;
    return true;
  }
  // Completes an access that missed, with the line from memory.
  void fill(CoreId core, LineId id, bool stores);
  // False if the line is on its way, or already that close to the core.
  [[nodiscard]] bool worth_prefetching(CoreId core, Level into, LineId id) const;
  // These two are like access() and fill(), but bring the line only as far as `into`.
  std::optional<Time> prefetch(CoreId core, Level into, LineId id);
  void fill_prefetched(CoreId core, Level into, LineId id) { bring(core, llc, into, id, false); }
  // Both make the line clean, and say whether it was dirty. A flush may also remove it.
  bool clean(LineId id) { return std::exchange(lines_[id].dirty_in, Line::none) != Line::none; }
  bool flush(LineId id, bool evicts);
  // In the order of a walk through each cache's sets.
  [[nodiscard]] std::vector<LineId> dirty_lines() const;

  void preload(CoreId core, BlockNumber block) const {
    for (const Level level : {l2, llc}) caches_[cache_of(core, level)].preload(block);
  }

  // The dirty lines that have left the last level. The caller writes them, and clears the list.
  std::vector<LineId>& evicted() { return evicted_; }
  [[nodiscard]] Time l1_latency() const { return latency_[l1]; }
  // A look-up in every level.
  [[nodiscard]] Time full_latency() const { return latency_[llc]; }

  void serialize(Archive& archive);

 private:
  [[nodiscard]] CacheId cache_of(CoreId core, Level level) const {
    return static_cast<CacheId>(level == llc ? 2 * cores_ : 2 * core + level);
  }
  [[nodiscard]] bool holds(CoreId core, Level level, LineId id) const {
    return caches_[cache_of(core, level)].holds(lines_[id].block, id);
  }
  std::optional<Time> look_up(CoreId core, LineId id, bool stores);
  [[nodiscard]] Level find(CoreId core, LineId id) const;
  void preload_victims(CoreId core, BlockNumber block) const;
  void bring(CoreId core, Level from, Level into, LineId id, bool stores);
  void install(CoreId core, Level level, LineId id);
  void remove_private_copies(LineId id, CoreId except);

  LineTable& lines_;
  Statistics& statistics_;
  CoreId cores_;
  bool flush_removes_;
  // Of a hit in each level.
  std::array<Time, 3> latency_{};
  std::vector<CacheTags> caches_;
  std::vector<LineId> evicted_;
};

}  // namespace secnvm
