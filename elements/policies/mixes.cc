// Which choices of policies make no sense together.
#include "layout/on_chip/metadata_caches.h"
#include "policies/scheme.h"

namespace secnvm {

void Scheme::refuse_senseless_mix(const Settings& settings) const {
  const auto require = [&](bool holds, const Parameter& culprit, const std::string& reason) {
    if (!holds) culprit.refuse(settings, reason);
  };

  // What each policy is built on.
  require(!pad || counters, pad_axis, "a pad is made from a counter, so it needs policy.counters");
  require(!counters || pad, counter_format_axis, "counters serve a pad, so they need policy.pad");
  require(!mac || counters, mac_axis, "a MAC covers a counter, so it needs policy.counters");
  require(!tree || counters, tree_axis, "the tree covers counters, so it needs policy.counters");
  require(!recovery_aid || tree, recovery_aid_axis,
          "it tracks tree nodes, so it needs policy.tree");
  require(!check_bits || counters, check_bits_axis,
          "they are encrypted, so they need policy.counters");
  require(!ideal_metadata_cache(settings) || !recovery_aid, ideal_metadata_cache,
          "a cache without limit would overrun policy.recovery_aid");

  // What persistence and recovery need.
  const bool by_trial = counter_persistence->recovers_by_trial();
  const std::optional<Minors> minors = counters ? counters->format().minors() : std::nullopt;
  require(!has_pub() || mac, mac_axis,
          "a partial update is recognised by its MAC, so it needs one");
  require(!has_pub() || (minors && minors->bits <= 7), counter_format_axis,
          "a partial update holds a minor counter of up to 7 bits, so it needs split counters");
  require(!mac_persistence->logs_partial_updates() || has_mac_blocks(), mac_persistence_axis,
          "a co-located MAC is persisted with its data");
  require(!by_trial || check_bits, counter_persistence_axis,
          "recovery tries counters against policy.check_bits, so it needs them");
  require(!by_trial || minors, counter_persistence_axis,
          "recovery repairs one counter at a time, and policy.counters repacks the others");
  require(!by_trial || !has_pub(), counter_persistence_axis,
          "it cannot be mixed with partial updates, whose merge moves the counters");
  require(tree_write_through(settings) == 0 || (tree && counter_persistence->durable()),
          tree_write_through, "it needs policy.tree, and counters that are persisted too");
  require(!grouping->root_follows() || (reach == layout.levels() && !recovery_aid && !has_pub()),
          grouping_axis, "it needs an eager tree, with no recovery aid and no partial updates");

  if (tree && layout.arity() > tree->slots()) {
    tree_arity.refuse(
        settings, "the allowed range is 2 to " + std::to_string(tree->slots()) +
                      " for this tree at block_bytes = " + std::to_string(layout.block_bytes()));
  }
}

}  // namespace secnvm
