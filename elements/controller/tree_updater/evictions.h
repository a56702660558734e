// The mechanisms of the metadata caches: the eviction of a clean or a dirty block of each kind.
#pragma once

#include <vector>

#include "kernel/mechanism.h"
#include "policies/scheme.h"

namespace secnvm::tree_updater {

class Evictions {
 public:
  Evictions(const Scheme& scheme, bool can_evict) : can_evict_(can_evict) {
    for (const auto& [name, cached] : {std::pair{"counter block", scheme.counters != nullptr},
                                       {"MAC block", scheme.has_mac_blocks()},
                                       {"tree node", scheme.tree && scheme.layout.levels() > 1}}) {
      clean_.emplace_back(std::string("eviction of a clean ") + name, cached && can_evict);
      dirty_.emplace_back(std::string("eviction of a dirty ") + name, false);
    }
    // Under a lazy tree, no node turns dirty until a counter block has been evicted.
    if (scheme.footprint.leaves_nodes_dirty) turned_dirty(BlockKind::tree);
  }

  // Only a policy that leaves a block dirty can have a dirty one evicted.
  void turned_dirty(BlockKind kind) const {
    if (can_evict_) dirty_[index_of(kind)].expect();
  }
  void evicted(BlockKind kind, bool dirty) const {
    (dirty ? dirty_ : clean_)[index_of(kind)].fire();
  }

 private:
  static size_t index_of(BlockKind kind) {
    return static_cast<size_t>(kind) - static_cast<size_t>(BlockKind::counter);
  }

  bool can_evict_;
  std::vector<Mechanism> clean_;
  std::vector<Mechanism> dirty_;
};

}  // namespace secnvm::tree_updater
