// The dynamic Bonsai Merkle Forest (MICRO 2021). The chip keeps a non-volatile set of roots. A
// write persists its branch up to the first of them, so a crash loses no node. Pruning a hot root
// adds its hottest child to the set, and merging a cold one back into the tree makes room for that.
//
// This reading was not checked against the paper. Its parameters are those of the public gem5 model
// in wbuz24/gem5. That counts only writes, which leaves a program that mostly reads with no forest,
// so here a root counts reads too. All counts are halved at each interval, so by default a root
// with less than a quarter of the accesses is left alone. One prune is under way at a time. A root
// is a node with all its entries, so the lowest is a counter block's parent.
#include "kernel/mechanism.h"
#include "kernel/tally.h"
#include "policies/recovery_workspace.h"

namespace secnvm {
namespace {

const Count forest_roots{
    policy_section, "bmf.roots",
    "512",          "2",
    "65536",        "Roots in the dynamic forest's on-chip set, the true one included."};
const Count forest_interval{
    policy_section, "bmf.interval",
    "32",           "1",
    "1000000",      "Requests after which the forest may prune, and halves its counts."};
const Count forest_threshold{
    policy_section, "bmf.threshold",
    "16",           "0",
    "1000000",      "The count of accesses above which the forest's hottest root is pruned."};
const Statistic forest_prunes =
    policy_section.sum("bmf.prunes", "events", "Nodes that joined the forest's set of roots.");
const Statistic forest_merges =
    policy_section.sum("bmf.merges", "events", "Roots of the forest that went back into the tree.");

class DynamicForest final : public TreeProtocol {
 public:
  DynamicForest(const Settings& settings, const Scheme& scheme)
      : TreeProtocol(scheme),
        max_roots_(forest_roots(settings)),
        interval_(forest_interval(settings)),
        threshold_(forest_threshold(settings)) {
    require_plain_hash_tree(settings);
  }

  [[nodiscard]] Footprint footprint() const override {
    const Layout& layout = scheme_.layout;
    Footprint footprint = TreeProtocol::footprint();
    footprint.blocks_per_write = footprint.blocks_per_rewrite = layout.levels() - 1;
    footprint.has_inner_roots = true;
    footprint.leaves_nodes_dirty = false;
    footprint.non_volatile_bytes["roots"] += (max_roots_ - 1) * inner_root_bytes(layout);
    footprint.volatile_bytes["counts of accesses"] = max_roots_ * (1 + layout.arity());
    return footprint;
  }

  // Writing

  [[nodiscard]] Path path_of_write(BlockNumber counters, const Chip& chip) const override {
    return path_to_root(counters, chip, merging_);
  }

  void node_changed(BlockNumber node, Sealing& sealing) override { sealing.write_through(node); }

  // Pruning and merging

  void requested(BlockNumber counters, bool /*is_write*/, Chip& chip) override {
    count_access(counters, chip);
    if (++requests_ < interval_) return;
    requests_ = 0;
    if (!joining_) prune_hottest(chip);
    for (auto& [node, root] : roots_) {
      root.accesses /= 2;
      for (auto& [child, accesses] : root.children) accesses /= 2;
    }
  }

  void rewrite(BlockNumber node, Sealing& sealing) override {
    if (node == merging_) {
      merging_.reset();
      roots_.erase(node);
      tally_.add(forest_merges);
      merge_.fire();
      return rejoin_tree(node, sealing);
    }
    sealing.make_inner_root(node);
    joining_.reset();
    // The accesses through it no longer reach the root above.
    Root& above = roots_.at(root_above(node, sealing.chip()).first);
    const uint64_t accesses = roots_[node].accesses = std::exchange(above.children[node], 0);
    above.accesses -= std::min(above.accesses, accesses);
    tally_.add(forest_prunes);
    prune_.fire();
  }

  // Recovery

  DirtyNodes recover(RecoveryWorkspace& /*workspace*/) const override { return {}; }

  void resume(RecoveryWorkspace& workspace, Chip& /*chip*/) override {
    for (const BlockNumber node : inner_roots(workspace.image())) roots_[node];
  }

  void serialize(Archive& archive) override { archive(roots_, merging_, joining_, requests_); }

 private:
  struct Root {
    uint64_t accesses = 0;
    std::map<BlockNumber, uint64_t> children;  // The accesses through each that could be a root.

    void serialize(Archive& archive) { archive(accesses, children); }
  };

  // With its child on the way there.
  [[nodiscard]] std::pair<BlockNumber, BlockNumber> root_above(BlockNumber block,
                                                               const Chip& chip) const {
    while (const std::optional<Slot> parent = chip.parent_of(block)) block = parent->block;
    const std::optional<Slot> root = scheme_.layout.parent_of(block);
    return {root ? root->block : true_root_, block};
  }

  void count_access(BlockNumber counters, const Chip& chip) {
    const auto [node, child] = root_above(counters, chip);
    Root& root = roots_.at(node);
    ++root.accesses;
    if (child != counters) ++root.children[child];
  }

  void prune_hottest(Chip& chip) {
    const Root* hottest = nullptr;
    for (const auto& [node, root] : roots_) {
      const uint64_t to_beat = hottest != nullptr ? hottest->accesses : threshold_;
      if (root.accesses > to_beat && !root.children.empty()) hottest = &root;
    }
    if (hottest == nullptr) return;
    const auto [child, accesses] =
        *std::max_element(hottest->children.begin(), hottest->children.end(),
                          [](auto& a, auto& b) { return a.second < b.second; });
    if (accesses == 0) return;
    if (roots_.size() >= max_roots_) merge_coldest(chip);
    joining_ = child;
    chip.rewrite(child, {});
  }

  void merge_coldest(Chip& chip) {
    const BlockNumber coldest =
        std::min_element(roots_.begin(), roots_.find(true_root_), [](auto& a, auto& b) {
          return a.second.accesses < b.second.accesses;
        })->first;
    merging_ = coldest;
    chip.rewrite(coldest, path_to_root(coldest, chip));
  }

  const uint64_t max_roots_;
  const uint64_t interval_;
  const uint64_t threshold_;
  // A register and no block, so it goes by the number that follows those of all nodes.
  const BlockNumber true_root_ = scheme_.layout.block_at({scheme_.layout.levels(), 0});
  const Tally tally_;
  const Mechanism prune_{"prune of the forest"};
  const Mechanism merge_{"merge in the forest"};

  std::map<BlockNumber, Root> roots_ = {{true_root_, {}}};
  std::optional<BlockNumber> merging_;
  std::optional<BlockNumber> joining_;
  uint64_t requests_ = 0;
};

const bool registered =
    strain(forest_roots, "4") && strain(forest_interval, "4") && strain(forest_threshold, "1") &&
    reach_axis.add<ReachOf<DynamicForest>>("dynamic-forest",
                                           "A write persists its branch up to one of a set of "
                                           "on-chip roots, which follows the accesses.");

}  // namespace
}  // namespace secnvm
