// Faults in how a parent vouches for a child, and in how far up the tree a write goes.
#include "built_in.h"
#include "policies/reach/reach.h"
#include "policies/tree/integrity_tree.h"

namespace secnvm::faults {
namespace {

constexpr char bonsai[] = "bonsai";
constexpr char sit[] = "sit";
constexpr char sit_summing[] = "sit-summing";

template <const char* choice>
class WrappedTree : public IntegrityTree {
 public:
  WrappedTree(const Settings& settings, const Counters* leaves)
      : inner_(built_in(tree_axis, choice, settings, leaves)) {}

  size_t slots() const override { return inner_->slots(); }
  uint64_t entry(Slot slot, const Block& parent) const override {
    return inner_->entry(slot, parent);
  }
  bool agrees(const BlockWrite& child, uint64_t entry) const override {
    return inner_->agrees(child, entry);
  }
  const Digests* digests() const override { return inner_->digests(); }
  const Counters* write_counters() const override { return inner_->write_counters(); }
  const DataMac* signer() const override { return inner_->signer(); }
  void sign(BlockWrite& child, uint64_t entry) const override { inner_->sign(child, entry); }
  void pack(BlockWrite& child) const override { inner_->pack(child); }
  void unpack(BlockWrite& child) const override { inner_->unpack(child); }

 protected:
  const std::unique_ptr<const IntegrityTree> inner_;
};

template <BlockKind kind>
struct Trusts : WrappedTree<bonsai> {
  using WrappedTree::WrappedTree;
  bool agrees(const BlockWrite& child, uint64_t entry) const override {
    return child.kind == kind || inner_->agrees(child, entry);
  }
};

struct TrustsZeros : WrappedTree<bonsai> {
  using WrappedTree::WrappedTree;
  bool agrees(const BlockWrite& child, uint64_t entry) const override {
    return child.contents.is_zero() || inner_->agrees(child, entry);
  }
};

struct HashesHalfALeaf : WrappedTree<bonsai>, Digests {
  using WrappedTree::WrappedTree;
  const Digests* digests() const override { return this; }
  bool agrees(const BlockWrite& child, uint64_t entry) const override {
    return digest(child.block, child.kind, child.contents) == entry;
  }
  uint64_t digest(BlockNumber child, BlockKind kind, const Block& contents) const override {
    const size_t covered = kind == BlockKind::counter ? contents.size() / 2 : contents.size();
    return inner_->digests()->digest(child, kind, Block(contents.data(), covered));
  }
  void set_entry(Block& parent, size_t index, uint64_t digest) const override {
    inner_->digests()->set_entry(parent, index, digest);
  }
};

struct AcceptsPreviousVersion : WrappedTree<sit> {
  using WrappedTree::WrappedTree;
  bool agrees(const BlockWrite& child, uint64_t entry) const override {
    return inner_->agrees(child, entry) || (entry > 1 && inner_->agrees(child, entry - 1));
  }
};

struct ChecksOwnSum : WrappedTree<sit_summing> {
  using WrappedTree::WrappedTree;
  bool agrees(const BlockWrite& child, uint64_t /*entry*/) const override {
    return inner_->agrees(child, digests()->digest(child.block, child.kind, child.contents));
  }
};

class WrappedReach : public Reach {
 public:
  explicit WrappedReach(const Settings& settings)
      : inner_(built_in(reach_axis, "lazy", settings)) {}

  unsigned levels_updated(unsigned levels, unsigned durable_levels) const override {
    return inner_->levels_updated(levels, durable_levels);
  }
  unsigned hashes_awaited(unsigned in_a_row) const override {
    return inner_->hashes_awaited(in_a_row);
  }
  bool takes_shortcut() const override { return inner_->takes_shortcut(); }
  bool is_forest() const override { return inner_->is_forest(); }

 protected:
  const std::unique_ptr<const Reach> inner_;
};

struct OneLevelShort : WrappedReach {
  using WrappedReach::WrappedReach;
  unsigned levels_updated(unsigned levels, unsigned durable_levels) const override {
    return std::max(inner_->levels_updated(levels, durable_levels), 1U) - 1;
  }
};

const bool trees_registered =
    tree_axis.add<WrappedTree<bonsai>>("sound-bonsai", no_fault) &&
    tree_axis.add<WrappedTree<sit_summing>>("sound-sit-summing", no_fault) &&
    tree_axis.add<Trusts<BlockKind::counter>>("trusts-leaves", "No counter block is verified.") &&
    tree_axis.add<Trusts<BlockKind::tree>>("trusts-nodes", "Only counter blocks are verified.") &&
    tree_axis.add<TrustsZeros>("trusts-zeros", "A block of zeros passes for never written.") &&
    tree_axis.add<HashesHalfALeaf>("hashes-half-a-leaf",
                                   "The second half of a counter block is not covered.") &&
    tree_axis.add<AcceptsPreviousVersion>("accepts-previous-version",
                                          "A child may be one write behind its parent.") &&
    tree_axis.add<ChecksOwnSum>("checks-own-sum",
                                "A child is checked under its own sum, and not its parent's.") &&
    reach_axis.add<WrappedReach>("sound-lazy", no_fault) &&
    reach_axis.add<OneLevelShort>("one-level-short",
                                  "The parent of the highest durable level is not updated.");

}  // namespace
}  // namespace secnvm::faults
