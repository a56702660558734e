// The attacks of SCUE §IV-B2. The attacker knows the counters' format, but cannot sign a block.
#pragma once

#include "audit/nvm_history.h"

namespace secnvm {

inline BlockWrite with_counters(const NvmHistory& nvm, const BlockWrite& stored,
                                const Block& counters) {
  BlockWrite forged = nvm.scheme.unpacked(stored.block, stored.contents, stored.co_located);
  forged.contents = counters;
  if (nvm.scheme.tree) nvm.scheme.tree->pack(forged);
  return forged;
}

// Empty if the block cannot hold so much more without an overflow.
inline Changes rolled_forward(const NvmHistory& nvm, const BlockWrite& stored, uint64_t steps,
                              Random& random) {
  const CounterFormat& format = nvm.scheme.counters->format();
  Block counters = nvm.scheme.counters->opened(stored.block, nvm.counters_in(stored));
  size_t index = random.below(format.slots());
  for (size_t full = 0; steps > 0 && full < format.slots();) {
    if (format.try_raise(counters, index, format.value(counters, index) + 1)) {
      --steps;
    } else {
      index = (index + 1) % format.slots();
      ++full;
    }
  }
  return steps == 0 ? Changes{with_counters(nvm, stored, counters)} : Changes{};
}

inline Changes roll_forward(const NvmHistory& nvm, BlockKind target, Random& random) {
  return rolled_forward(nvm, nvm.present(any_of(nvm.candidates(target, false), random)), 1, random);
}

// Here and below, `old` is a counter block as a replay would leave it.
inline Changes roll_back(const NvmHistory& nvm, const BlockWrite& old, Random& random) {
  if (random.below(2) == 0) return {old};
  return {with_counters(nvm, nvm.present(old.block), nvm.counters_in(old))};
}

// Both blocks are under one counter of the root, so that no sum up there changes.
inline Changes roll_both(const NvmHistory& nvm, const BlockWrite& old, Random& random) {
  const auto sum = [&](const BlockWrite& stored) {
    return nvm.scheme.counters->growth(stored.block, nvm.counters_in(stored));
  };
  const uint64_t now = sum(nvm.present(old.block));
  if (now <= sum(old)) return {};

  const size_t root = nvm.scheme.layout.root_index(old.block);
  std::vector<BlockNumber> others;
  for (const BlockNumber block : nvm.candidates(BlockKind::counter, false)) {
    if (block != old.block && nvm.scheme.layout.root_index(block) == root) others.push_back(block);
  }
  const BlockWrite other = others.empty() ? old : nvm.present(any_of(others, random));
  Changes forged = rolled_forward(nvm, other, now - sum(old), random);
  if (forged.empty() || others.empty()) return forged;
  return {old, forged.front()};
}

}  // namespace secnvm
