// The attacks of SCUE §IV-B2. The attacker knows the counters' format, but cannot sign a block.
#include "audit/attacker.h"

namespace secnvm {

Block Attacker::counters_in(const BlockWrite& stored) const {
  return scheme_.unpacked(stored.block, stored.contents, stored.co_located).contents;
}

BlockWrite Attacker::with_counters(const BlockWrite& stored, const Block& counters) const {
  BlockWrite forged = scheme_.unpacked(stored.block, stored.contents, stored.co_located);
  forged.contents = counters;
  if (scheme_.tree) scheme_.tree->pack(forged);
  return forged;
}

// Empty if the block cannot hold so much more without an overflow.
std::optional<BlockWrite> Attacker::rolled_forward(const BlockWrite& stored, uint64_t steps,
                                                   Random& random) const {
  const CounterFormat& format = scheme_.counters->format();
  Block counters = scheme_.counters->opened(stored.block, counters_in(stored));
  size_t index = random.below(format.slots());
  for (size_t full = 0; steps > 0 && full < format.slots();) {
    if (format.try_raise(counters, index, format.value(counters, index) + 1)) {
      --steps;
    } else {
      index = (index + 1) % format.slots();
      ++full;
    }
  }
  return steps == 0 ? std::optional(with_counters(stored, counters)) : std::nullopt;
}

std::vector<BlockWrite> Attacker::roll_forward(BlockKind target, Random& random) const {
  const BlockWrite victim = present(any_of(candidates(target, false), random));
  const std::optional<BlockWrite> forged = rolled_forward(victim, 1, random);
  if (!forged) return {};
  return {*forged};
}

std::vector<BlockWrite> Attacker::roll_back(BlockKind target, Random& random) const {
  const BlockWrite old = replay(target, random).front();
  if (random.below(2) == 0) return {old};
  return {with_counters(present(old.block), counters_in(old))};
}

// Both blocks are under one counter of the root, so that no sum up there changes.
std::vector<BlockWrite> Attacker::roll_both(BlockKind target, Random& random) const {
  const BlockWrite old = replay(target, random).front();
  const auto sum = [&](const BlockWrite& stored) {
    return scheme_.counters->growth(stored.block, counters_in(stored));
  };
  const uint64_t now = sum(present(old.block));
  if (now <= sum(old)) return {};

  std::vector<BlockNumber> others;
  for (const BlockNumber block : candidates(target, false)) {
    const bool same_root = scheme_.layout.root_index(block) == scheme_.layout.root_index(old.block);
    if (same_root && block != old.block) others.push_back(block);
  }
  const BlockWrite other = others.empty() ? old : present(any_of(others, random));
  const std::optional<BlockWrite> forged = rolled_forward(other, now - sum(old), random);
  if (!forged) return {};
  if (others.empty()) return {*forged};
  return {old, *forged};
}

}  // namespace secnvm
