// How much each entry of a stale node has grown since its copy in NVM, under SCUE's shortcut.
//
// A parent hears of growth, and never of its child's new sum. The two come to the same unless the
// child was replayed, and then the entry stays ahead of it for good, even across a crash.
#pragma once

#include "kernel/table.h"
#include "policies/scheme.h"

namespace secnvm::tree_updater {

class GrowthTable {
 public:
  explicit GrowthTable(const Scheme& scheme) : scheme_(scheme) {}

  // Gives all the growth of that node, laid out like its entries.
  const Block& add(Slot slot, uint64_t growth) {
    Block& node = nodes_[slot.block];
    if (node.size() == 0) node = Block(scheme_.layout.block_bytes());
    raise(slot, node, growth);
    return node;
  }

  void raise(Slot slot, Block& node, uint64_t growth) const {
    const uint64_t entry = scheme_.tree->entry(slot, node) + growth;
    scheme_.digests->set_entry(node, slot.index, entry % (uint64_t{1} << counter_bits));
  }

  // For a copy that has just come from NVM. Tells whether it was stale.
  bool bring_up_to_date(BlockNumber node, Block& copy) const {
    const Block* growth = nodes_.find(node);
    if (growth == nullptr) return false;
    for (Slot slot{node, 0}; slot.index < scheme_.layout.arity(); ++slot.index) {
      raise(slot, copy, scheme_.tree->entry(slot, *growth));
    }
    return true;
  }

  void written_back(BlockNumber node) {
    if (nodes_.find(node) != nullptr) nodes_.erase(node);
  }

  void resume(BlockNumber node, const Block& growth) { nodes_[node] = growth; }

  void serialize(Archive& archive) { archive(nodes_); }

 private:
  const Scheme& scheme_;
  Table<BlockNumber, Block> nodes_;
};

}  // namespace secnvm::tree_updater
