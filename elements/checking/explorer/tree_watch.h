// Follows what a recovered machine would make of some counter blocks, from one recovery to the
// next. A block's check depends on its own copies and on its parent's check alone, so a change is
// followed down the tree only as far as it makes a difference.
#pragma once

#include <set>
#include <unordered_map>
#include <vector>

#include "recovery/recovery.h"

namespace secnvm {

class TreeWatch {
 public:
  explicit TreeWatch(const Layout& layout) : layout_(layout) {}

  void watch(uint64_t page);
  // A counter block or a node may have changed, in NVM or on chip; or a word of the root.
  void suspect(BlockNumber node);
  void suspect_root(uint64_t index);

  // The pages whose counters, or the tree's word on them, are not what they were at the last call.
  std::vector<uint64_t> changed_pages(Recovery& recovery);

 private:
  const Layout& layout_;
  // The watched pages' counter blocks and all their ancestors, as last seen.
  std::unordered_map<BlockNumber, TreeReader::Checked> nodes_;
  std::set<BlockNumber> suspects_;
};

}  // namespace secnvm
