// What a StockNvm and its bridge to memHierarchy say to each other. The bridge answers each message
// once, or sends BadInput.
#pragma once

#include <vector>

#include "kernel/archive.h"
#include "kernel/block.h"
#include "kernel/types.h"

namespace secnvm {

// Comes before any access. Block N lies N blocks above the memory's first address.
struct MemoryMap {
  struct Area {
    BlockKind kind = BlockKind::data;
    BlockNumber first;
    BlockNumber end;
  };

  uint64_t block_bytes = 0;
  std::vector<Area> areas;  // In ascending order, and none empty.

  void serialize(Archive& archive) { archive(block_bytes, areas); }
};
struct MemoryFits {};

// Carries no data: the memory is asked only how long it takes.
struct MemoryAccess {
  Ticket ticket = 0;
  BlockNumber block;
  bool is_write = false;
};
struct MemoryAccessDone {
  Ticket ticket = 0;
};

}  // namespace secnvm
