// Which metadata blocks to fetch before anything asks for them.
#pragma once

#include <vector>

#include "kernel/archive.h"
#include "kernel/axis.h"
#include "kernel/block.h"

namespace secnvm {

struct MetadataUse {
  BlockNumber block;  // Neighbouring numbers cover neighbouring data.
  BlockKind kind = BlockKind::counter;
  uint8_t level = 0;  // In the tree; zero for counters and MACs.
  bool hit = false;
  bool was_prefetched = false;  // This is the first use of a block that a prefetch brought.
};

class MetadataPrefetcher {
 public:
  virtual ~MetadataPrefetcher() = default;

  // Hears of every lookup, and adds its guesses to `wanted`. A guess is dropped if it is on chip or
  // of another kind or level, or while metadata_cache.max_misses blocks are being fetched. The rest
  // are fetched and verified like any miss.
  virtual void observe(const MetadataUse& use, std::vector<BlockNumber>& wanted) = 0;

  virtual void serialize(Archive& /*archive*/) {}
};

inline Section prefetch_section;

inline Axis<MetadataPrefetcher> prefetch_axis{prefetch_section,
                                              "metadata_cache.prefetch",
                                              "none",
                                              "What the metadata caches fetch ahead.",
                                              {{"none", "Nothing."}}};

}  // namespace secnvm
