// Which blocks the counter, MAC and tree caches hold, or one unified cache, and what they prefetch.
#pragma once

#include "kernel/messages/metadata.h"
#include "metadata_cache/tag_array.h"
#include "policies/prefetch/prefetch.h"

namespace secnvm {

inline Section metadata_cache_section;

class MetadataTags {
 public:
  struct Found {
    bool hit = false;
    std::optional<BlockNumber> victim;
  };

  MetadataTags(const Settings& settings, Statistics& tally);

  Found look_up(const CacheLookup& lookup);
  // Of the prefetcher, after the latest lookup.
  [[nodiscard]] const std::vector<BlockNumber>& guesses() const { return guesses_; }
  void set_dirty(const CacheDirtiness& change) {
    if (CacheWay* way = array_for(change.kind).find(change.block)) way->dirty = change.dirty;
  }

  void serialize(Archive& archive) {
    for (TagArray& tags : arrays_) archive(tags);
    if (prefetcher_) archive(*prefetcher_);
  }

  static size_t index_of(BlockKind kind) {
    return static_cast<size_t>(kind) - static_cast<size_t>(BlockKind::counter);
  }

 private:
  TagArray& array_for(BlockKind kind) { return arrays_[arrays_.size() == 1 ? 0 : index_of(kind)]; }

  Statistics& tally_;
  const bool ideal_;
  const std::unique_ptr<MetadataPrefetcher> prefetcher_;
  std::vector<TagArray> arrays_;
  std::vector<BlockNumber> guesses_;
};

}  // namespace secnvm
