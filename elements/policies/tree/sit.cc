// SGX's own tree: a parent's counter grows each time that it hears of a change in its child.
// Nothing in the child tells how often that was, so lost nodes cannot be rebuilt (SCUE §III-D).
#include "policies/tree/counter_tree.h"

namespace secnvm {
namespace {

class WriteCountingTree final : public CounterTree {
 public:
  using CounterTree::CounterTree;

  [[nodiscard]] const Counters* write_counters() const override { return &nodes(); }

  [[nodiscard]] uint64_t entry(Slot slot, const Block& parent) const override {
    const uint64_t counter = nodes().value(slot, parent);
    return counter == nodes().initial(slot) ? 0 : counter;
  }
};

const bool registered = tree_axis.add<WriteCountingTree>(
    "sit", "SGX's tree of counters, each of which counts the changes of its child.");

}  // namespace
}  // namespace secnvm
