// AMNT, "A Midsummer Night's Tree" (ASPLOS 2024). Every write persists its whole branch, except in
// one fast subtree. That subtree's root is on chip, so an update stops there and leaves the nodes
// below it dirty. Recovery rebuilds only those. The latest writes elect the subtree.
//
// This reading was not checked against the paper. Its parameters are those of the public gem5 model
// in wbuz24/gem5. Levels count from the lowest node that covers the channel, so the subtree is a
// share of the capacity, whatever tree.min_levels is. It moves to one that had half of an
// election's writes, and more than the present one; the first election needs no half. In a move the
// dirty nodes are written back, one commit persists the path to the root, and another installs the
// new subtree. Writes persist their branches meanwhile, and before the first election.
#include <set>

#include "kernel/mechanism.h"
#include "kernel/tally.h"
#include "policies/tree_rebuild.h"

namespace secnvm {
namespace {

const Count subtree_level{
    policy_section,
    "amnt.level",
    "3",
    "1",
    "40",
    "The level of AMNT's subtree root. The lowest node that covers all of a "
    "channel is at level 1, and the lowest choice is a counter block's parent."};
const Count history_writes{
    policy_section, "amnt.history",
    "32",           "1",
    "4096",         "The writes that elect AMNT's subtree. Another one needs half of them."};
const Statistic subtree_moves =
    policy_section.sum("amnt.moves", "events", "Elections that gave AMNT a new subtree.");
const Statistic subtree_writes =
    policy_section.sum("amnt.fast_writes", "writes",
                       "Writes that stopped at AMNT's subtree root and persisted no node.");

class Amnt final : public TreeProtocol {
 public:
  Amnt(const Settings& settings, const Scheme& scheme)
      : TreeProtocol(scheme), history_(history_writes(settings)) {
    require_plain_hash_tree(settings);
    while (scheme.layout.nodes_at(level_) > 1) ++level_;
    level_ -= std::min<uint64_t>(subtree_level(settings), level_) - 1;
  }

  [[nodiscard]] Footprint footprint() const override {
    Footprint footprint = TreeProtocol::footprint();
    footprint.blocks_per_write = footprint.blocks_per_rewrite = scheme_.layout.levels() - 1;
    footprint.has_inner_roots = true;
    footprint.leaves_nodes_dirty = level_ > 1;
    footprint.non_volatile_bytes["subtree root"] = inner_root_bytes(scheme_.layout, level_);
    footprint.volatile_bytes["history of writes"] = history_ * sizeof(uint64_t);
    return footprint;
  }

  // Writing

  [[nodiscard]] Path path_of_write(BlockNumber counters, const Chip& chip) const override {
    return path_to_root(counters, chip, next_ ? subtree_ : std::nullopt);
  }

  void written(BlockNumber counters, Sealing& sealing) override {
    if (is_fast(counters)) tally_.add(subtree_writes);
    TreeProtocol::written(counters, sealing);
  }

  void node_changed(BlockNumber node, Sealing& sealing) override {
    if (!is_fast(node)) return sealing.write_through(node);
    sealing.keep_dirty(node);
    dirty_.insert(node);
  }

  void written_back(BlockNumber block, Sealing& /*sealing*/) override { dirty_.erase(block); }

  // Moving

  void requested(BlockNumber counters, bool is_write, Chip& chip) override {
    if (!is_write) return;
    ++votes_[subtree_of(counters)];
    if (++writes_ < history_) return;
    if (!next_) elect(chip);
    votes_.clear();
    writes_ = 0;
  }

  void rewrite(BlockNumber node, Sealing& sealing) override {
    if (node == subtree_) {
      subtree_.reset();
      return rejoin_tree(node, sealing);
    }
    sealing.make_inner_root(node);
    subtree_ = std::exchange(next_, {});
    tally_.add(subtree_moves);
  }

  // Recovery

  DirtyNodes recover(RecoveryWorkspace& workspace) const override {
    for (const BlockNumber root : inner_roots(workspace.image())) rebuild_below(workspace, root);
    return {};
  }

  void resume(RecoveryWorkspace& workspace, Chip& /*chip*/) override {
    for (const BlockNumber root : inner_roots(workspace.image())) subtree_ = root;
  }

  void serialize(Archive& archive) override { archive(subtree_, next_, dirty_, votes_, writes_); }

 private:
  [[nodiscard]] BlockNumber subtree_of(BlockNumber block) const {
    return scheme_.layout.block_at(scheme_.layout.ancestor_at(level_, block));
  }

  // During a move all writes go through, so that no node turns dirty behind it.
  [[nodiscard]] bool is_fast(BlockNumber block) const {
    return !next_ && subtree_of(block) == subtree_;
  }

  void elect(Chip& chip) {
    const auto [hottest, votes] = *std::max_element(
        votes_.begin(), votes_.end(), [](auto& a, auto& b) { return a.second < b.second; });
    if (subtree_ && (2 * votes < history_ || votes == votes_[*subtree_])) return;
    next_ = hottest;
    if (subtree_) {
      move_.fire();
      for (const BlockNumber node : std::exchange(dirty_, {})) chip.write_back(node);
      chip.rewrite(*subtree_, path_to_root(*subtree_, chip));
    }
    chip.rewrite(hottest, {});
  }

  const uint64_t history_;
  unsigned level_ = 1;  // As the layout counts, from the counters up.
  const Tally tally_;
  const Mechanism move_{"move of the fast subtree"};

  std::optional<BlockNumber> subtree_;  // None until the first election.
  std::optional<BlockNumber> next_;     // During a move.
  std::set<BlockNumber> dirty_;
  std::map<BlockNumber, uint64_t> votes_;
  uint64_t writes_ = 0;
};

const bool registered =
    strain(history_writes, "4") &&
    reach_axis.add<ReachOf<Amnt>>(
        "amnt",
        "A write persists its branch, except in the hottest subtree, whose root is on chip.");

}  // namespace
}  // namespace secnvm
