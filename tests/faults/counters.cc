// Faults in the format of counter blocks, and of a counter tree's nodes.
#include "built_in.h"
#include "policies/counters/counter_format.h"

namespace secnvm::faults {
namespace {

constexpr char split[] = "split";
constexpr char sc64[] = "sc64";
constexpr char sgx[] = "sgx";
constexpr char morphable[] = "morphable";

template <const char* choice>
class WrappedFormat : public CounterFormat {
 public:
  explicit WrappedFormat(const Settings& settings)
      : inner_(built_in(counter_format_axis, choice, settings)) {}

  size_t slots() const override { return inner_->slots(); }
  size_t bits() const override { return inner_->bits(); }
  std::optional<Minors> minors() const override { return inner_->minors(); }
  Time decode_latency() const override { return inner_->decode_latency(); }
  uint64_t value(const Block& counters, size_t index) const override {
    return inner_->value(counters, index);
  }
  bool try_raise(Block& counters, size_t index, uint64_t target) const override {
    return inner_->try_raise(counters, index, target);
  }
  void overflow(Block& counters, size_t index) const override { inner_->overflow(counters, index); }
  void level(Block& counters, uint64_t value) const override { inner_->level(counters, value); }
  void shift(Block& counters, uint64_t amount) const override { inner_->shift(counters, amount); }

 protected:
  const std::unique_ptr<const CounterFormat> inner_;
};

struct Saturates : WrappedFormat<split> {
  using WrappedFormat::WrappedFormat;
  bool try_raise(Block& counters, size_t index, uint64_t target) const override {
    inner_->try_raise(counters, index, target);
    return true;
  }
};

struct MajorSetToOne : WrappedFormat<split> {
  using WrappedFormat::WrappedFormat;
  void overflow(Block& counters, size_t index) const override {
    counters = Block(counters.size());
    inner_->overflow(counters, index);
  }
};

struct MinorWraps : WrappedFormat<sc64> {
  using WrappedFormat::WrappedFormat;
  bool try_raise(Block& counters, size_t index, uint64_t target) const override {
    const std::optional<Minors> fields = minors();
    if (!inner_->try_raise(counters, index, target)) required(fields).set(counters, index, 0);
    return true;
  }
};

struct MajorGrowsByOne : WrappedFormat<sc64> {
  using WrappedFormat::WrappedFormat;
  void overflow(Block& counters, size_t index) const override {
    const std::optional<Minors> fields = minors();
    level(counters, value(counters, index) - required(fields).get(counters, index) + 1);
  }
};

struct LevelsToOwnValue : WrappedFormat<morphable> {
  using WrappedFormat::WrappedFormat;
  void overflow(Block& counters, size_t index) const override {
    level(counters, value(counters, index) + 1);
  }
};

struct StopsAtThree : WrappedFormat<sgx> {
  using WrappedFormat::WrappedFormat;
  bool try_raise(Block& counters, size_t index, uint64_t target) const override {
    return inner_->try_raise(counters, index, std::min<uint64_t>(target, 3));
  }
};

const bool formats_registered =
    add_counter_format<WrappedFormat<split>>("sound-split", no_fault) &&
    add_counter_format<WrappedFormat<sgx>>("sound-sgx", no_fault) &&
    add_counter_format<Saturates>("minor-saturates",
                                  "A full minor stays as it is, and never overflows.") &&
    add_counter_format<MajorSetToOne>("major-set-to-one",
                                      "An overflow sets the major to one, whatever it was.") &&
    add_counter_format<MinorWraps>("minor-wraps", "A full minor goes to zero, with no carry.") &&
    add_counter_format<MajorGrowsByOne>(
        "major-grows-by-one", "An overflow adds one to a major that is summed with its minors.") &&
    add_counter_format<LevelsToOwnValue>(
        "levels-to-own-value", "An overflow goes past its own counter, and not the largest.") &&
    add_counter_format<StopsAtThree>("stops-at-three", "A counter has two bits, and saturates.");

}  // namespace
}  // namespace secnvm::faults
