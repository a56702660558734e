// SCUE's tree (§IV-A2, §IV-B1): a parent's counter is the sum of its child's. The child can work
// that out by itself, as the dummy counter, so it is signed, checked and rebuilt without its
// parent.
//
// A leaf adds up its whole counters, major included, less what they started with. Every one of
// them only grows, so the sum grows through an overflow too, where that of the minors would fall.
//
// The eager scheme recovers by summing too, and fails just where a root update is pending. Its
// branch is fetched before the leaf commits, so that window is one hash and includes no read.
#include "policies/tree/counter_tree.h"

namespace secnvm {
namespace {

class SummingTree final : public CounterTree, public Digests {
 public:
  SummingTree(const Settings& settings, const Counters* leaves) : CounterTree(settings, leaves) {
    if (nodes().format().can_overflow()) {
      node_format_axis.refuse(settings, "a sum needs a whole counter, as 'sgx' has");
    }
    if (lower_node_formats.by_level(settings).size() > 1) {
      lower_node_formats.refuse(settings, "a tree of sums has one format, policy.node_counters");
    }
    sums_ = nodes().minors();
  }

  [[nodiscard]] const Digests* digests() const override { return this; }
  [[nodiscard]] bool sums() const override { return true; }

  [[nodiscard]] uint64_t entry(Slot slot, const Block& parent) const override {
    return sums_.get(parent, slot.index);
  }

  [[nodiscard]] uint64_t digest(BlockNumber child, BlockKind kind,
                                const Block& contents) const override {
    uint64_t sum = 0;
    if (kind == BlockKind::counter) {
      sum = leaves().growth(child, contents);
    } else {
      for (size_t index = 0; index < slots(); ++index) sum += sums_.get(contents, index);
    }
    return sum % (uint64_t{1} << counter_bits);
  }

  void set_entry(Block& parent, size_t index, uint64_t digest) const override {
    sums_.set(parent, index, digest);
  }

  void sign(BlockWrite& child, uint64_t /*entry*/) const override {
    CounterTree::sign(child, digest(child.block, child.kind, child.contents));
  }

 private:
  Minors sums_;
};

const bool registered = tree_axis.add<SummingTree>(
    "sit-summing", "SGX's tree, with each counter the sum of its child's, as in SCUE.");

}  // namespace
}  // namespace secnvm
