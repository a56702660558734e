// The ideal Bonsai Merkle Forest (SCUE §V-A): every counter block's parent is a root, in on-chip
// non-volatile storage without limit. No node is in NVM.
//
// §V-F gives it 256 MB, which is the size of the counter blocks. Their parents take an eighth.
#include "policies/reach/reach.h"

namespace secnvm {
namespace {

class Forest final : public Reach {
 public:
  [[nodiscard]] unsigned levels_updated(unsigned /*levels*/,
                                        unsigned /*durable_levels*/) const override {
    return 1;
  }
  [[nodiscard]] bool is_forest() const override { return true; }
};

const bool registered =
    reach_axis.add<Forest>("forest", "Every counter block's parent is an on-chip root.");

}  // namespace
}  // namespace secnvm
