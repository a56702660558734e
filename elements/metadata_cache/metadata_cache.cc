// The counter, MAC and tree caches (Thoth's Table I), or one unified cache. It holds tags only:
// it says which blocks stay on chip, and names the victims.
#include "kernel/unit_type.h"
#include "metadata_cache/tag_array.h"

namespace secnvm {
namespace {

constexpr Port tree_updater_port{1};

Section section;
const Duration latency{section,   "metadata_cache.latency",
                       "2cycles", "0ps",
                       "10us",    "One lookup, hit or miss. Thoth's Table I gives none."};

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
      : latency_(latency(settings)), ideal_(ideal_metadata_cache(settings)) {
    for (const BlockKind kind : {BlockKind::counter, BlockKind::mac, BlockKind::tree}) {
      arrays_.emplace_back(metadata_cache_shape(settings, kind), replacement_axis.make(settings));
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
    TagArray& tags = array_for(lookup.kind);
    const CacheWay wanted{lookup.block, 0, lookup.kind, lookup.level, lookup.dirty};
    CacheAnswer answer{lookup.block, {}};
    count(&CacheStatistics::lookups, wanted);
    if (ideal_) {
      count(&CacheStatistics::hits, wanted);
    } else if (CacheWay* way = tags.find(lookup.block)) {
      count(&CacheStatistics::hits, wanted);
      tags.touch(*way);
    } else {
      count(&CacheStatistics::misses, wanted);
      note("miss");
      if (const std::optional<CacheWay> victim = tags.insert(wanted)) {
        answer.victim = victim->block;
        if (victim->dirty) count(&CacheStatistics::dirty_evictions, *victim);
      }
    }
    send(tree_updater_port, answer, latency_);
  }

  void count(Statistic CacheStatistics::*event, const CacheWay& way) {
    tally().add(by_kind[index_of(way.kind)].*event);
    if (way.level > 0)
      tally().add(by_level[std::min<unsigned>(way.level, counted_levels) - 1].*event);
  }

  TagArray& array_for(BlockKind kind) { return arrays_[arrays_.size() == 1 ? 0 : index_of(kind)]; }

  void serialize_state(Archive& archive) override {
    for (TagArray& tags : arrays_) archive(tags);
  }

  const Time latency_;
  const bool ideal_;
  std::vector<TagArray> arrays_;
};

const bool registered = register_unit<MetadataCache>(
    "MetadataCache",
    "The tags of the counter, MAC and tree caches, or of one unified cache. Statistics are by "
    "kind of block either way.",
    {{"tree_updater", PortSpec::Links::one, "From the TreeUpdater: lookups, and what is dirty."}},
    {&machine_section, &on_chip_section, &replacement_section, &section});

}  // namespace
}  // namespace secnvm
