#include "policies/counters/counters.h"

#include "kernel/random.h"

namespace secnvm {
namespace {

const CountOrAuto counter_age{
    policy_section,
    "counters.age",
    "0",
    "1000000000000",
    always<0>,
    "All counters, a counter tree's too, start at seeded random values whose mean is a few hundred "
    "above this (RMCC, section V). 0 is a new memory. With auto, it is the paper's 100000 where an "
    "automatic warm-up is for a memoization table, and 0 elsewhere."};
const CountOrAuto age_spread{
    policy_section,
    "counters.age_spread",
    "0",
    "1000000",
    always<0>,
    "Aged counters start within so many values, on which a memoization table starts too, as if it "
    "had been live while they aged. With 0, they lie between 0 and twice counters.age. With auto, "
    "it is half of a table that has a budget and no free epochs, and 0 elsewhere."};

// States that one block goes through under uniformly random writes, as in RMCC §V. Blocks that
// start in these overflow at their lasting rate from a run's first write on.
std::vector<Block> patterns_of_random_writes(const CounterFormat& format, size_t bytes,
                                             uint64_t origin, uint64_t spread) {
  Random random(origin);
  Block counters(bytes);
  std::vector<Block> patterns(512);
  for (Block& pattern : patterns) {
    for (size_t left = format.slots() / 2; left > 0; --left) {
      format.increment(counters, random.below(format.slots()));
    }
    if (spread > 0 && format.largest(counters) >= spread) counters = Block(bytes);
    pattern = counters;
  }
  return patterns;
}

}  // namespace

std::unique_ptr<const Counters> Counters::make(const Settings& settings,
                                               const Axis<CounterFormat>& axis) {
  std::unique_ptr<const CounterFormat> format = axis.make(settings);
  return format ? std::make_unique<Counters>(settings, std::move(format)) : nullptr;
}

Counters::Counters(const Settings& settings, std::unique_ptr<const CounterFormat> format)
    : block_bytes_(AddressMap(settings).block_bytes()),
      age_(counter_age(settings)),
      spread_(aged() ? age_spread(settings) : 0),
      seed_(Random(seed(settings), ~channel_index(settings)).next()),
      general_(with_patterns(std::move(format))) {}

void Counters::use_before(BlockNumber end, std::unique_ptr<const CounterFormat> format) {
  lower_.emplace_back(end, with_patterns(std::move(format)));
}

Counters::Packing Counters::with_patterns(std::unique_ptr<const CounterFormat> format) const {
  Packing packing{std::move(format), {}};
  if (aged())
    packing.patterns = patterns_of_random_writes(*packing.format, block_bytes_, seed_, spread_);
  return packing;
}

Counters::Age Counters::age_of(BlockNumber block) const {
  constexpr uint64_t unit = CounterFormat::shift_unit;
  Random random(seed_, block.value);
  const std::vector<Block>& patterns = packing_of(block).patterns;
  const Block& pattern = patterns[random.below(patterns.size())];
  return {pattern, spread_ > 0 ? lowest_initial() : random.below(2 * age_) / unit * unit};
}

uint64_t Counters::lowest_initial() const {
  return spread_ > 0 ? age_ - age_ % CounterFormat::shift_unit : 0;
}

uint64_t Counters::initial(Slot slot) const {
  if (!aged()) return 0;
  const Age age = age_of(slot.block);
  return age.shift + format_of(slot.block).value(age.pattern, slot.index);
}

Block Counters::opened(BlockNumber block, const Block& stored) const {
  if (!aged() || !stored.is_zero()) return stored;
  const Age age = age_of(block);
  Block counters = age.pattern;
  format_of(block).shift(counters, age.shift);
  return counters;
}

Raise Counters::incremented(Slot slot, const Block& stored) const {
  Raise raise{opened(slot.block, stored)};
  raise.overflowed = format_of(slot.block).increment(raise.counters, slot.index);
  return raise;
}

uint64_t Counters::growth(BlockNumber block, const Block& stored) const {
  if (stored.is_zero()) return 0;
  uint64_t sum = 0;
  const CounterFormat& own = format_of(block);
  for (size_t index = 0; index < own.slots(); ++index) {
    sum += own.value(stored, index) - initial({block, index});
  }
  return sum;
}

}  // namespace secnvm
