// A replacement policy. A node high in the tree vouches for more memory than a low one, so each
// level makes a block look younger.
#include "kernel/tally.h"
#include "policies/replacement/replacement.h"

namespace secnvm {
namespace {

const Count bonus{replacement_section,
                  "keep_tree.bonus",
                  "64",
                  "0",
                  "1000000000",
                  "With keep-tree: the lookups by which each level makes a block look younger."};
const Statistic spared = replacement_section.sum(
    "keep_tree.spared", "evictions", "Evictions that passed over the least recently used block.");

class KeepTree final : public Replacement {
 public:
  explicit KeepTree(const Settings& settings) : bonus_(bonus(settings)) {}

  const CacheWay* victim(const CacheWay* first, const CacheWay* end) override {
    const auto oldest = [&](uint64_t per_level) {
      return std::min_element(first, end, [&](const CacheWay& a, const CacheWay& b) {
        return a.last_use + a.level * per_level < b.last_use + b.level * per_level;
      });
    };
    const CacheWay* chosen = oldest(bonus_);
    if (chosen != oldest(0)) tally_.add(spared);
    return chosen;
  }

 private:
  uint64_t bonus_;
  Tally tally_;
};

const bool registered = replacement_axis.add<KeepTree>(
    "keep-tree", "The least recently used, with higher tree nodes counted as younger.");

}  // namespace
}  // namespace secnvm
