// The shapes of the metadata caches, which also size a recovery aid.
#pragma once

#include "kernel/block.h"
#include "kernel/machine.h"
#include "layout/on_chip/section.h"

namespace secnvm {

inline const Flag unified_metadata_cache{
    on_chip_section, "metadata_cache.unified", "false",
    "One cache of metadata_cache.size for counters, MACs and tree nodes, in place of three."};

inline const Flag ideal_metadata_cache{on_chip_section, "metadata_cache.ideal", "false",
                                       "Every lookup hits, as in PLP's Figure 9."};

struct CacheShape {
  uint64_t sets = 0;
  uint64_t ways = 0;

  [[nodiscard]] uint64_t blocks() const { return sets * ways; }
};

// The cache that holds counter blocks, MAC blocks or tree nodes.
CacheShape metadata_cache_shape(const Settings& settings, BlockKind kind);

}  // namespace secnvm
