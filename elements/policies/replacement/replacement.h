// Which block a full set of a metadata cache gives up.
#pragma once

#include "kernel/archive.h"
#include "kernel/axis.h"
#include "kernel/block.h"

namespace secnvm {

struct CacheWay {
  BlockNumber block;
  uint64_t last_use = 0;  // Counts the cache's lookups; zero while the way is empty.
  BlockKind kind = BlockKind::counter;
  uint8_t level = 0;  // In the tree; zero for counters and MACs.
  bool dirty = false;
  bool prefetched = false;  // And not used since.
};

class Replacement {
 public:
  virtual ~Replacement() = default;

  // One of the ways from `first` up to but not including `end`, none of which is empty.
  virtual const CacheWay* victim(const CacheWay* first, const CacheWay* end) = 0;

  virtual void serialize(Archive& /*archive*/) {}
};

inline Section replacement_section;

inline Axis<Replacement> replacement_axis{replacement_section, "metadata_cache.replacement", "lru",
                                          "Which block a full set gives up."};

}  // namespace secnvm
