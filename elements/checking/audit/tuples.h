// Attacks that move a data block together with the MAC and the counter that belong to it. Only
// freshness stops such a replay. The keys serve only to pick that set, which an attacker would find
// by trying.
#pragma once

#include "audit/nvm_history.h"

namespace secnvm {

// A data block, and the instants from which it, its MAC and its counter block are taken.
struct Tuple {
  BlockNumber data;
  uint64_t data_at = 0;
  uint64_t mac_at = 0;
  uint64_t counter_at = 0;
};

inline uint64_t counter_in(const NvmHistory& nvm, const BlockWrite& counters, BlockNumber data) {
  return nvm.scheme.counter_value(nvm.counters_in(counters), data);
}

// The data block as it was at that instant, and its metadata whenever that agreed with it.
inline std::optional<Tuple> tuple_for(const NvmHistory& nvm, BlockNumber data, uint64_t instant) {
  if (instant == 0 || !nvm.scheme.mac) return Tuple{data, instant, instant, instant};
  const BlockWrite stored = nvm.version(data, instant);
  const Slot mac_slot = nvm.scheme.layout.mac_of(data);
  for (const auto& counters : nvm.versions_of(nvm.scheme.layout.counter_of(data).block)) {
    const uint64_t counter = counter_in(nvm, counters.write, data);
    const Mac mac = nvm.scheme.mac->compute(stored.contents, data, counter);
    if (!nvm.scheme.has_mac_blocks() && mac == stored.co_located.mac) {
      return Tuple{data, instant, instant, counters.instant};
    }
    for (const auto& macs : nvm.versions_of(mac_slot.block)) {
      if (mac_in(macs.write.contents, mac_slot.index) != mac) continue;
      return Tuple{data, instant, macs.instant, counters.instant};
    }
  }
  return {};
}

inline Block plaintext_of(const NvmHistory& nvm, const Tuple& tuple) {
  const BlockNumber counters = nvm.scheme.layout.counter_of(tuple.data).block;
  Block contents = nvm.version(tuple.data, tuple.data_at).contents;
  const uint64_t counter = counter_in(nvm, nvm.version(counters, tuple.counter_at), tuple.data);
  nvm.scheme.decrypt_unverified(contents, tuple.data, counter);
  return contents;
}

// With the target `tree`, the whole branch goes back with the counter block.
inline Changes blocks_of(const NvmHistory& nvm, const Tuple& tuple, BlockKind target) {
  const Layout& layout = nvm.scheme.layout;
  Changes blocks = {nvm.version(tuple.data, tuple.data_at)};
  if (nvm.scheme.has_mac_blocks())
    blocks.push_back(nvm.version(layout.mac_of(tuple.data).block, tuple.mac_at));
  for (std::optional at = layout.counter_of(tuple.data); at; at = layout.parent_of(at->block)) {
    blocks.push_back(nvm.version(at->block, tuple.counter_at));
    if (target != BlockKind::tree) break;
  }
  return blocks;
}

inline Changes replay_tuple(const NvmHistory& nvm, BlockKind target, Random& random) {
  const std::vector<BlockNumber> victims = nvm.candidates(BlockKind::data, true);
  if (victims.empty()) return {};
  const uint64_t now = nvm.instants();
  const size_t first = random.below(victims.size());
  for (size_t tried = 0; tried < victims.size(); ++tried) {
    const BlockNumber data = victims[(first + tried) % victims.size()];
    const uint64_t overwritten_at = any_of(nvm.versions_of(data), random).instant;
    // Where metadata is written back, the start may be the only instant at which all three agree.
    for (const uint64_t instant : {overwritten_at - 1, uint64_t{0}}) {
      const std::optional<Tuple> old = tuple_for(nvm, data, instant);
      if (!old || plaintext_of(nvm, *old) == plaintext_of(nvm, {data, now, now, now})) continue;
      return blocks_of(nvm, *old, target);
    }
  }
  return {};
}

// With a block of the same counter, so that only the address in the MAC tells the two apart.
inline Changes splice_tuples(const NvmHistory& nvm, const BlockWrite& a, Random& random) {
  const Layout& layout = nvm.scheme.layout;
  const auto counter_of = [&](BlockNumber data) {
    return counter_in(nvm, nvm.present(layout.counter_of(data).block), data);
  };
  std::vector<BlockNumber> alike;
  for (const BlockNumber other : nvm.candidates(BlockKind::data, true)) {
    if (other != a.block && counter_of(other) == counter_of(a.block)) alike.push_back(other);
  }
  if (alike.empty()) return {};
  const BlockWrite b = nvm.present(any_of(alike, random));
  Changes changes = {{a.block, a.kind, b.contents, b.co_located},
                     {b.block, b.kind, a.contents, a.co_located}};
  if (!nvm.scheme.has_mac_blocks()) return changes;
  for (const auto& [to, from] : {std::pair{a.block, b.block}, {b.block, a.block}}) {
    const Slot slot = layout.mac_of(to);
    const Slot source = layout.mac_of(from);
    if (changes.back().block != slot.block) changes.push_back(nvm.present(slot.block));
    set_mac_in(changes.back().contents, slot.index,
               mac_in(nvm.present(source.block).contents, source.index));
  }
  return changes;
}

}  // namespace secnvm
