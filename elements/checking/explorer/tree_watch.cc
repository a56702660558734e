#include "explorer/tree_watch.h"

namespace secnvm {

void TreeWatch::watch(uint64_t page) {
  BlockNumber node = layout_.block_at({0, page});
  while (nodes_.try_emplace(node).second) {
    suspects_.insert(node);
    if (const std::optional<Slot> parent = layout_.parent_of(node)) node = parent->block;
  }
}

void TreeWatch::suspect(BlockNumber node) {
  if (nodes_.count(node) != 0) suspects_.insert(node);
}

void TreeWatch::suspect_root(uint64_t index) {
  suspect(layout_.block_at({layout_.levels() - 1, index}));
}

std::vector<uint64_t> TreeWatch::changed_pages(Recovery& recovery) {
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

}  // namespace secnvm
