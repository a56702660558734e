// The PartialUpdateBuffer's statistics.
#pragma once

#include "kernel/merge_statistics.h"
#include "kernel/section.h"

namespace secnvm::pub {

inline Section section;

inline const MergeStatistics merge_statistics{section, "pcb", "updates",
                                              "partial updates that reached the combining buffer"};
inline const Statistic evicted_blocks =
    section.sum("pub.evicted_blocks", "blocks", "Blocks evicted from the PUB, each for one read.");
inline const Statistic evicted_updates =
    section.sum("pub.evicted_updates", "updates", "Partial updates evicted from the PUB.");
inline const Statistic blocks_ever_appended = section.final_sum(
    "pub.blocks_ever_appended", "blocks", "Blocks appended to the PUB, warm-up included.");
inline const Statistic blocks_appended_in_warm_up =
    section.sum("pub.blocks_appended_in_warmup", "blocks", "Of those, the warm-up's.");
inline const Statistic blocks_per_turnover =
    section.final_sum("pub.blocks_per_turnover", "blocks",
                      "Blocks in the PUB when it evicts: its threshold plus one.");
inline const Statistic turnovers =
    section.ratio("pub.turnovers", "turnovers",
                  "How often the PUB's contents were replaced, warm-up included. Below 1, no "
                  "update has been evicted.",
                  blocks_ever_appended, blocks_per_turnover);

// Figure 3's four classes. An evicted update falls in one for its counter and one for its MAC.
struct EvictionClasses {
  EvictionClasses(const std::string& kind, const std::string& block)
      : written_back(declare(kind, "written_back", block + " had to be written")),
        already_evicted(declare(kind, "already_evicted", block + " had left the cache")),
        clean_copy(declare(kind, "clean_copy", block + " was clean, or not this entry's to write")),
        stale_copy(declare(kind, "stale_copy", block + " was dirty with a newer value")) {}

  Statistic written_back;
  Statistic already_evicted;
  Statistic clean_copy;
  Statistic stale_copy;

 private:
  static Statistic declare(const std::string& kind, const std::string& name,
                           const std::string& what) {
    return section.sum("pub.evictions." + kind + "." + name, "updates",
                       "Evicted updates whose " + what + ".");
  }
};

inline const EvictionClasses counter_evictions{"counter", "counter block"};
inline const EvictionClasses mac_evictions{"mac", "MAC block"};

}  // namespace secnvm::pub
