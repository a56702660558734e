// Split counters: a 64-bit major for the page, then a 7-bit minor for each block. A counter is the
// two side by side (Thoth §II-A) or, in SC-64, their sum (RMCC §II-D). VAULT's nodes, SC-32 and
// SC-16, have fewer and wider minors, and leave room for their HMAC.
//
// An overflow clears the minors, and moves every counter past the old range. So split and sc64
// overflow alike, but sc64 can put its base at any value, which memoized pads need. Both fill a
// 64-byte block, so in a counter tree their HMAC is stored beside it.
//
// VAULT's formats are those of gururaj-s/morphcounters at 6fe0f1a; we have not read its paper.
// Their SC-64 has 6-bit minors where ours has 7. Neither models VAULT's compression of data.
#include "kernel/machine.h"
#include "policies/counters/counter_format.h"

namespace secnvm {
namespace {

const Count minor_bits{policy_section,
                       "counters.minor_bits",
                       "7",
                       "1",
                       "7",
                       "Bits in a split counter's minor. Fewer make overflows frequent."};
const Count wide_minor_bits{
    policy_section, "counters.wide_minor_bits",
    "24",           "1",
    "24",           "The most bits in a minor of sc32 or sc16. Fewer make overflows frequent."};

template <bool summed>
class SplitCounters : public CounterFormat {
 public:
  explicit SplitCounters(const Settings& settings)
      : SplitCounters(AddressMap(settings).blocks_per_page(), minor_bits(settings)) {}
  SplitCounters(size_t slots, unsigned width) : slots_(slots), minors_{64, width} {}

  [[nodiscard]] size_t slots() const override { return slots_; }
  [[nodiscard]] size_t bits() const override { return minors_.first_bit + slots_ * minors_.bits; }
  [[nodiscard]] std::optional<Minors> minors() const override { return minors_; }

  [[nodiscard]] uint64_t value(const Block& counters, size_t index) const override {
    return base(counters) + minors_.get(counters, index);
  }

  bool try_raise(Block& counters, size_t index, uint64_t target) const override {
    if (target - base(counters) >= room()) return false;
    minors_.set(counters, index, target - base(counters));
    return true;
  }

  void overflow(Block& counters, size_t /*index*/) const override {
    level(counters, base(counters) + room());
  }

  void level(Block& counters, uint64_t value) const override {
    counters = Block(counters.size());
    counters.set_word(0, summed ? value : value >> minors_.bits);
    for (size_t index = 0; index < slots_; ++index) {
      minors_.set(counters, index, value - base(counters));
    }
  }

  void shift(Block& counters, uint64_t amount) const override {
    counters.set_word(0, counters.word(0) + (summed ? amount : amount >> minors_.bits));
  }

 private:
  [[nodiscard]] uint64_t room() const { return uint64_t{1} << minors_.bits; }
  [[nodiscard]] uint64_t base(const Block& counters) const {
    return summed ? counters.word(0) : counters.word(0) << minors_.bits;
  }

  size_t slots_;
  Minors minors_;
};

// The minors of each 64 bytes share 384 bits.
template <size_t in_64_bytes>
class WideSplitCounters final : public SplitCounters<true> {
 public:
  explicit WideSplitCounters(const Settings& settings)
      : SplitCounters(AddressMap(settings).block_bytes() / 64 * in_64_bytes,
                      std::min<uint64_t>(384 / in_64_bytes, wide_minor_bits(settings))) {}
};

const bool registered =
    strain(wide_minor_bits, "3") &&
    add_counter_format<WideSplitCounters<32>>("sc32", "As sc64, with 32 minors of 12 bits.") &&
    add_counter_format<WideSplitCounters<16>>("sc16", "As sc64, with 16 minors of 24 bits.") &&
    add_counter_format<SplitCounters<false>>(
        "split", "A 64-bit major for each page and a 7-bit minor for each block.") &&
    add_counter_format<SplitCounters<true>>("sc64", "The same fields, and a counter is their sum.");

}  // namespace
}  // namespace secnvm
