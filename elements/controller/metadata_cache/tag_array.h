// The tags of one set-associative cache. The contents are in the TreeUpdater's block store.
#pragma once

#include <optional>
#include <vector>

#include "layout/on_chip/metadata_caches.h"
#include "policies/replacement/replacement.h"

namespace secnvm {

class TagArray {
 public:
  TagArray(CacheShape shape, std::unique_ptr<Replacement> replacement)
      : sets_(shape.sets),
        ways_per_set_(shape.ways),
        replacement_(std::move(replacement)),
        ways_(shape.blocks()) {}

  CacheWay* find(BlockNumber block) {
    CacheWay* set = set_of(block);
    CacheWay* end = set + ways_per_set_;
    CacheWay* way = std::find_if(set, end, [&](const CacheWay& candidate) {
      return candidate.block == block && candidate.last_use != 0;
    });
    return way != end ? way : nullptr;
  }

  void touch(CacheWay& way) { way.last_use = ++uses_; }

  // Gives the block that was evicted, if one was.
  std::optional<CacheWay> insert(CacheWay incoming) {
    CacheWay* set = set_of(incoming.block);
    CacheWay* end = set + ways_per_set_;
    CacheWay* way = std::find_if(set, end, [](const CacheWay& w) { return w.last_use == 0; });
    std::optional<CacheWay> victim;
    if (way == end) {
      way = set + (replacement_->victim(set, end) - set);
      victim = *way;
    }
    *way = incoming;
    touch(*way);
    return victim;
  }

  void serialize(Archive& archive) { archive(*replacement_, ways_, uses_); }

 private:
  CacheWay* set_of(BlockNumber block) { return &ways_[block.value % sets_ * ways_per_set_]; }

  Divisor sets_;
  size_t ways_per_set_;
  std::unique_ptr<Replacement> replacement_;
  std::vector<CacheWay> ways_;
  uint64_t uses_ = 0;
};

}  // namespace secnvm
