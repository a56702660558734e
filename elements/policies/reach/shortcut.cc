// SCUE's shortcut update (§IV-A2). The running tree is lazy. A leaf's commit also adds its growth
// to the recovery root, and no write waits for a parent, which is updated after its child's commit.
#include <algorithm>

#include "policies/reach/reach.h"

namespace secnvm {
namespace {

const Count shortcut_hashes{policy_section,
                            "shortcut.hashes",
                            "0",
                            "0",
                            "1",
                            "With the shortcut, hashes that a write waits for after its data's "
                            "MAC. With 0, the leaf's HMAC is made beside that MAC, so a write "
                            "takes one hash in all, as in SCUE."};

class Shortcut final : public Reach {
 public:
  explicit Shortcut(const Settings& settings) : hashes_(shortcut_hashes(settings)) {}

  [[nodiscard]] unsigned levels_updated(unsigned /*levels*/,
                                        unsigned durable_levels) const override {
    return durable_levels;
  }
  [[nodiscard]] unsigned hashes_awaited(unsigned in_a_row) const override {
    return std::min(in_a_row, hashes_);
  }
  [[nodiscard]] bool takes_shortcut() const override { return true; }

 private:
  unsigned hashes_;
};

const bool registered = reach_axis.add<Shortcut>(
    "shortcut", "A write updates the recovery root at once, and its parent off the critical path.");

}  // namespace
}  // namespace secnvm
