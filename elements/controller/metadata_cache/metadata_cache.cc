// The counter, MAC and tree caches (Thoth's Table I), or one unified cache. It holds tags only:
// it says which blocks stay on chip, and names the victims.
#include "kernel/unit_type.h"
#include "metadata_cache/tag_array.h"
#include "policies/prefetch/prefetch.h"

namespace secnvm {
namespace {

constexpr Port tree_updater_port{1};
constexpr Work looking_up{"lookups"};

Section section;
const Duration latency{section,   "metadata_cache.latency",
                       "2cycles", "0ps",
                       "10us",    "One lookup, hit or miss. Thoth's Table I gives none."};

const Statistic prefetches = section.sum("metadata_cache.prefetches", "blocks",
                                         "Blocks fetched on a guess. They count as no lookup.");
const Statistic useful_prefetches =
    section.sum("metadata_cache.useful_prefetches", "blocks",
                "Prefetched blocks that were looked up before their eviction.");

struct CacheStatistics {
  CacheStatistics(const std::string& name, const std::string& blocks)
      : lookups(section.sum(name + ".lookups", "lookups", "Lookups of " + blocks + ".")),
        hits(section.sum(name + ".hits", "lookups",
                         "Lookups that found " + blocks + ", or joined their fetch.")),
        misses(section.sum(name + ".misses", "lookups", "Lookups that missed " + blocks + ".")),
        dirty_evictions(section.sum(name + ".dirty_evictions", "blocks",
                                    "Evictions of " + blocks + " that were dirty.")) {
    section.ratio(name + ".hit_rate", "fraction", "Hits over lookups of " + blocks + ".", hits,
                  lookups);
  }

  Statistic lookups;
  Statistic hits;
  Statistic misses;
  Statistic dirty_evictions;
};

// In the order of BlockKind, from `counter` on.
const std::array<CacheStatistics, 3> by_kind = {{{"counter_cache", "counter blocks"},
                                                 {"mac_cache", "MAC blocks"},
                                                 {"tree_cache", "tree nodes"}}};

size_t index_of(BlockKind kind) {
  return static_cast<size_t>(kind) - static_cast<size_t>(BlockKind::counter);
}

constexpr unsigned counted_levels = 10;
const std::vector<CacheStatistics> by_level = [] {
  std::vector<CacheStatistics> levels;
  for (unsigned level = 1; level <= counted_levels; ++level) {
    const std::string number = std::to_string(level);
    levels.emplace_back("tree_cache.level" + number,
                        "nodes of level " + number + (level == counted_levels ? " and up" : ""));
  }
  return levels;
}();

class MetadataCache final : public Unit {
 public:
  explicit MetadataCache(const Settings& settings)
      : settings_(settings),
        latency_(latency(settings.unwatched())),
        ideal_(ideal_metadata_cache(settings)),
        prefetcher_(prefetch_axis.make(settings)) {
    for (const BlockKind kind : {BlockKind::counter, BlockKind::mac, BlockKind::tree}) {
      arrays_.emplace_back(metadata_cache_shape(settings.unwatched(), kind),
                           replacement_axis.make(settings));
      if (unified_metadata_cache(settings)) break;
    }
  }

 private:
  void on_message(Port /*port*/, Message& message) override {
    dispatch(
        message, [&](CacheLookup& lookup) { look_up(lookup); },
        [&](CacheDirtiness& change) {
          if (CacheWay* way = array_for(change.kind).find(change.block)) way->dirty = change.dirty;
        });
  }

  void look_up(const CacheLookup& lookup) {
    if (!std::exchange(looked_up_[index_of(lookup.kind)], true)) read_keys_of(lookup.kind);
    TagArray& tags = array_for(lookup.kind);
    const CacheWay wanted{lookup.block,   0, lookup.kind, lookup.level, lookup.dirty,
                          lookup.prefetch};
    CacheWay* way = ideal_ ? nullptr : tags.find(lookup.block);
    const bool hit = ideal_ || way != nullptr;
    if (way != nullptr) tags.touch(*way);
    const char* name = lookup.prefetch ? "{kind} prefetch" : hit ? "{kind} hit" : "{kind} miss";
    slices().begin(looking_up, name, "block", lookup.block, "kind", lookup.kind);
    if (lookup.level > 0) slices().describe(looking_up, "level", lookup.level);
    const std::optional<BlockNumber> victim = hit ? std::nullopt : insert(tags, wanted);
    slices().end(looking_up, latency_);
    send(tree_updater_port, CacheAnswer{lookup.block, victim}, latency_);

    if (lookup.prefetch) return tally().add(prefetches, hit ? 0 : 1);
    count(&CacheStatistics::lookups, wanted);
    count(hit ? &CacheStatistics::hits : &CacheStatistics::misses, wanted);
    if (!prefetcher_ || ideal_) return;
    const bool was_prefetched = hit && std::exchange(way->prefetched, false);
    if (was_prefetched) tally().add(useful_prefetches);
    suggest({lookup.block, lookup.kind, lookup.level, hit, was_prefetched});
  }

  // The constructor only checks these keys. They have no effect on a scheme without such blocks.
  void read_keys_of(BlockKind kind) const {
    latency(settings_);
    if (!ideal_) metadata_cache_shape(settings_, kind);
  }

  // Gives the block that was evicted, if one was.
  std::optional<BlockNumber> insert(TagArray& tags, const CacheWay& wanted) {
    const std::optional<CacheWay> victim = tags.insert(wanted);
    if (!victim) return {};
    if (victim->dirty) count(&CacheStatistics::dirty_evictions, *victim);
    slices().describe(looking_up, "victim", victim->block);
    return victim->block;
  }

  void suggest(const MetadataUse& use) {
    std::vector<BlockNumber> wanted;
    prefetcher_->observe(use, wanted);
    for (const BlockNumber block : wanted) {
      send(tree_updater_port, CacheSuggestion{block, use.block}, latency_);
    }
  }

  void count(Statistic CacheStatistics::*event, const CacheWay& way) {
    tally().add(by_kind[index_of(way.kind)].*event);
    if (way.level > 0)
      tally().add(by_level[std::min<unsigned>(way.level, counted_levels) - 1].*event);
  }

  TagArray& array_for(BlockKind kind) { return arrays_[arrays_.size() == 1 ? 0 : index_of(kind)]; }

  void serialize_state(Archive& archive) override {
    archive(looked_up_);
    for (TagArray& tags : arrays_) archive(tags);
    if (prefetcher_) archive(*prefetcher_);
  }

  const Settings settings_;
  const Time latency_;
  const bool ideal_;
  const std::unique_ptr<MetadataPrefetcher> prefetcher_;
  std::vector<TagArray> arrays_;
  std::array<bool, 3> looked_up_{};  // In the order of by_kind.
};

const bool registered = register_unit<MetadataCache>(
    "MetadataCache",
    "The tags of the counter, MAC and tree caches, or of one unified cache. Statistics are by "
    "kind of block either way.",
    {{"tree_updater", PortSpec::Links::one, "From the TreeUpdater: lookups, and what is dirty."}},
    {&machine_section, &on_chip_section, &replacement_section, &prefetch_section, &section});

}  // namespace
}  // namespace secnvm
