// The counter, MAC and tree caches (Thoth's Table I), or one unified cache. It holds tags only:
// it says which blocks stay on chip, and names the victims.
#include "kernel/unit_type.h"
#include "kernel/warm_state.h"
#include "metadata_cache/metadata_tags.h"

namespace secnvm {
namespace {

constexpr Port tree_updater_port{1};
constexpr Work looking_up{"lookups"};

const Duration latency{metadata_cache_section,
                       "metadata_cache.latency",
                       "2cycles",
                       "0ps",
                       "10us",
                       "One lookup, hit or miss. Thoth's Table I gives none."};

class MetadataCache final : public Unit {
 public:
  explicit MetadataCache(const Settings& settings)
      : settings_(settings), latency_(latency(settings.unwatched())), tags_(settings, tally()) {}

 private:
  void on_start() override { StateFile(settings_, "tags").load(tags_); }

  void on_message(Port /*port*/, Message& message) override {
    dispatch(
        message, [&](CacheLookup& lookup) { look_up(lookup); },
        [&](CacheDirtiness& change) { tags_.set_dirty(change); });
  }

  void look_up(const CacheLookup& lookup) {
    if (!std::exchange(looked_up_[MetadataTags::index_of(lookup.kind)], true))
      read_keys_of(lookup.kind);
    const auto [hit, victim] = tags_.look_up(lookup);
    const char* name = lookup.prefetch ? "{kind} prefetch" : hit ? "{kind} hit" : "{kind} miss";
    slices().begin(looking_up, name, "block", lookup.block, "kind", lookup.kind);
    if (lookup.level > 0) slices().describe(looking_up, "level", lookup.level);
    if (victim) slices().describe(looking_up, "victim", *victim);
    slices().end(looking_up, latency_);
    send(tree_updater_port, CacheAnswer{lookup.block, victim}, latency_);
    for (const BlockNumber block : tags_.guesses()) {
      send(tree_updater_port, CacheSuggestion{block, lookup.block}, latency_);
    }
  }

  // The constructor only checks these keys. They have no effect on a scheme without such blocks.
  void read_keys_of(BlockKind kind) const {
    latency(settings_);
    if (!ideal_metadata_cache(settings_)) metadata_cache_shape(settings_, kind);
  }

  void serialize_state(Archive& archive) override { archive(looked_up_, tags_); }

  const Settings settings_;
  const Time latency_;
  MetadataTags tags_;
  std::array<bool, 3> looked_up_{};  // Counter blocks, MAC blocks and nodes.
};

const bool registered = register_unit<MetadataCache>(
    "MetadataCache",
    "The tags of the counter, MAC and tree caches, or of one unified cache. Statistics are by "
    "kind of block either way.",
    {{"tree_updater", PortSpec::Links::one, "From the TreeUpdater: lookups, and what is dirty."}},
    {&machine_section, &channel_section, &on_chip_section, &replacement_section, &prefetch_section,
     &metadata_cache_section});

}  // namespace
}  // namespace secnvm
