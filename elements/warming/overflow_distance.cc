#include "warming/overflow_distance.h"

#include "kernel/random.h"
#include "policies/scheme.h"

namespace secnvm::warming {

std::optional<uint64_t> writes_between_overflows(const Settings& settings) {
  constexpr uint64_t overflows_wanted = 4;
  constexpr uint64_t writes_for_a_block = 50;
  const Scheme scheme(settings);
  if (!scheme.counters) return {};
  const uint64_t blocks = scheme.layout.blocks_per_page();
  Block counters(scheme.layout.block_bytes());
  Random random(0);
  uint64_t overflows = 0;
  for (uint64_t writes = 1; writes <= overflows_wanted * writes_for_a_block * blocks; ++writes) {
    const Slot slot = scheme.layout.counter_of({random.next() % blocks});
    const Raise raise = scheme.counters->incremented(slot, counters);
    counters = raise.counters;
    if (raise.overflowed && ++overflows == overflows_wanted) return writes / overflows;
  }
  return {};
}

}  // namespace secnvm::warming
