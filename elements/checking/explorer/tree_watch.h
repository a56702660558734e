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

  void watch(uint64_t page) {
    BlockNumber node = layout_.block_at({0, page});
    while (nodes_.try_emplace(node).second) {
      suspects_.insert(node);
      if (const std::optional<Slot> parent = layout_.parent_of(node)) node = parent->block;
    }
  }

  // A counter block or a node may have changed, in NVM or on chip; or the register above it.
  void suspect(BlockNumber node) {
    if (nodes_.count(node) != 0) suspects_.insert(node);
  }

  // The pages whose counters, or the tree's word on them, are not what they were at the last call.
  std::vector<uint64_t> changed_pages(Recovery& recovery) {
    std::vector<uint64_t> pages;
    while (!suspects_.empty()) {
      // A parent has a higher number than its children, so each block is looked at once.
      const BlockNumber node = suspects_.extract(std::prev(suspects_.end())).value();
      const TreeReader::Checked& now = recovery.checked(node);
      TreeReader::Checked& before = nodes_.at(node);
      if (now.trusted == before.trusted && now.contents == before.contents) continue;
      before = now;
      if (const auto [level, index] = layout_.position_of(node); level == 0) {
        pages.push_back(index);
      } else {
        for (const BlockNumber child : layout_.children_of(node)) suspect(child);
      }
    }
    return pages;
  }

 private:
  const Layout& layout_;
  // The watched pages' counter blocks and all their ancestors, as last seen.
  std::unordered_map<BlockNumber, TreeReader::Checked> nodes_;
  std::set<BlockNumber> suspects_;
};

}  // namespace secnvm
