// SecPM's Figure 6, without the register: the counter enters the queue before its ciphertext. In
// between, the old ciphertext cannot be decrypted.
//
// The two commits are back to back. Only a counter block that a write's commit holds is moved, so
// with a PUB this fails only at an overflow. Table 2 lets logged transactions survive. Here they
// fail too: every block must decrypt, and a commit record is itself an atomic write with no log.
#include "policies/grouping/grouping.h"

namespace secnvm {
namespace {

class DataApart final : public Grouping {
 public:
  [[nodiscard]] Contract contract() const override { return Contract::none; }

  [[nodiscard]] std::optional<Commit> split_off_first(Commit& commit) const override {
    const auto counters =
        std::find_if(commit.blocks.begin(), commit.blocks.end(),
                     [](const BlockWrite& write) { return write.kind == BlockKind::counter; });
    if (counters == commit.blocks.end()) return {};
    Commit first;
    first.blocks = {*counters};
    commit.blocks.erase(counters);
    return first;
  }
};

const bool registered =
    grouping_axis.add<DataApart>("data-apart", "Unsafe: the counter first, and then the rest.");

}  // namespace
}  // namespace secnvm
