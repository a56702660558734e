// Ciphertext, counter and MAC drain as they come, and the root follows when its hashes are done.
// If the next epoch stays locked until then, each epoch's end is consistent (PLP §IV-B). If not,
// as in the scheme that PLP calls unordered, a busy machine may never be.
//
// That scheme's blocks commit in order and its roots lag, so it fails as Table I's first row does.
// Roots that change places (Table II) are seeded in tests/cpp/explorer/persist_order_test.cc.
#include "policies/grouping/grouping.h"

namespace secnvm {
namespace {

template <bool epochs_wait>
class RootApart final : public Grouping {
 public:
  [[nodiscard]] Contract contract() const override {
    return epochs_wait ? Contract::epoch : Contract::none;
  }
  [[nodiscard]] bool root_follows() const override { return true; }
  [[nodiscard]] bool orders_roots() const override { return epochs_wait; }
};

const bool registered =
    grouping_axis.add<RootApart<true>>("root-apart",
                                       "The root follows, and the next epoch waits for it.") &&
    grouping_axis.add<RootApart<false>>(
        "root-unordered", "Unsafe: the root follows, and no later write waits for it.");

}  // namespace
}  // namespace secnvm
