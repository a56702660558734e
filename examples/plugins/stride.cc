// A metadata prefetcher, and a policy with state. Once two steps between counter blocks are equal,
// it fetches the blocks that further such steps lead to. It follows one stream.
#include "kernel/tally.h"
#include "policies/prefetch/prefetch.h"

namespace secnvm {
namespace {

const Count degree{prefetch_section,
                   "stride.degree",
                   "2",
                   "1",
                   "16",
                   "With the stride prefetcher: how many steps it looks ahead."};
const Statistic repeats =
    prefetch_section.sum("stride.repeats", "steps", "Steps that equalled the one before.");

class Stride final : public MetadataPrefetcher {
 public:
  explicit Stride(const Settings& settings) : degree_(degree(settings)) {}

  void observe(const MetadataUse& use, std::vector<BlockNumber>& wanted) override {
    if (use.kind != BlockKind::counter || use.block.value == last_) return;
    const uint64_t step = use.block.value - last_;  // A step back wraps round, and works as well.
    if (step == step_) {
      tally_.add(repeats);
      for (uint64_t ahead = 1; ahead <= degree_; ++ahead)
        wanted.push_back(use.block + ahead * step);
    }
    last_ = use.block.value;
    step_ = step;
  }

  // Every member that changes, so that SST can checkpoint a run. A Tally needs no mention.
  void serialize(Archive& archive) override { archive(last_, step_); }

 private:
  uint64_t degree_;
  uint64_t last_ = 0;
  uint64_t step_ = 0;
  Tally tally_;
};

const bool registered = prefetch_axis.add<Stride>(
    "stride", "The counter blocks that lie ahead, once two steps between them are equal.");

}  // namespace
}  // namespace secnvm
