#include "policies/mixes.h"

#include "layout/on_chip/metadata_caches.h"

namespace secnvm {
namespace {

struct Requirement {
  const Settings& settings;

  void operator()(bool holds, const Parameter& culprit, const std::string& reason) const {
    if (!holds) culprit.refuse(settings, reason);
  }
};

void check_foundations(const Requirement& require, const Scheme& scheme) {
  const bool counters = scheme.counters != nullptr;
  require(!scheme.pad || counters, pad_axis,
          "a pad is made from a counter, so it needs policy.counters");
  require(!counters || scheme.pad, counter_format_axis,
          "counters serve a pad, so they need policy.pad");
  require(!scheme.mac || counters, mac_axis, "a MAC covers a counter, so it needs policy.counters");
  require(!scheme.tree || counters, tree_axis,
          "the tree covers counters, so it needs policy.counters");
  require(!scheme.recovery_aid || scheme.tree, recovery_aid_axis,
          "it tracks tree nodes, so it needs policy.tree");
  require(!scheme.check_bits || counters, check_bits_axis,
          "they are encrypted, so they need policy.counters");
  require(!ideal_metadata_cache(require.settings) || !scheme.recovery_aid, ideal_metadata_cache,
          "a cache without limit would overrun policy.recovery_aid");
}

void check_persistence(const Requirement& require, const Scheme& scheme) {
  const bool by_trial = scheme.counter_persistence->recovers_by_trial();
  const std::optional<Minors> minors =
      scheme.counters ? scheme.counters->format().minors() : std::nullopt;
  require(!scheme.has_pub() || scheme.mac, mac_axis,
          "a partial update is recognised by its MAC, so it needs one");
  require(!scheme.has_pub() || (minors && minors->bits <= 7), counter_format_axis,
          "a partial update holds a minor counter of up to 7 bits, so it needs split counters");
  require(!scheme.mac_persistence->logs_partial_updates() || scheme.has_mac_blocks(),
          mac_persistence_axis, "a co-located MAC is persisted with its data");
  require(!by_trial || scheme.check_bits, counter_persistence_axis,
          "recovery tries counters against policy.check_bits, so it needs them");
  require(!by_trial || minors, counter_persistence_axis,
          "recovery repairs one counter at a time, and policy.counters repacks the others");
  require(!by_trial || !scheme.has_pub(), counter_persistence_axis,
          "it cannot be mixed with partial updates, whose merge moves the counters");
  require(tree_write_through(require.settings) == 0 ||
              (scheme.tree && scheme.counter_persistence->durable()),
          tree_write_through, "it needs policy.tree, and counters that are persisted too");
  require(!scheme.grouping->root_follows() ||
              (scheme.reach == scheme.layout.levels() && !scheme.recovery_aid && !scheme.has_pub()),
          grouping_axis, "it needs an eager tree, with no recovery aid and no partial updates");
}

void check_arity(const Requirement& require, const Scheme& scheme) {
  const IntegrityTree& tree = *scheme.tree;
  if (scheme.layout.arity() > tree.slots()) {
    tree_arity.refuse(
        require.settings,
        "the allowed range is 2 to " + std::to_string(tree.slots()) +
            " for this tree at block_bytes = " + std::to_string(scheme.layout.block_bytes()));
  }
}

}  // namespace

void refuse_senseless_mix(const Settings& settings, const Scheme& scheme) {
  const Requirement require{settings};
  check_foundations(require, scheme);
  check_persistence(require, scheme);
  if (scheme.tree) check_arity(require, scheme);
}

}  // namespace secnvm
