// Attacks that move a data block together with the MAC and the counter that belong to it. Only
// freshness stops such a replay. The keys serve only to pick that set, which an attacker would find
// by trying.
#include "audit/attacker.h"

namespace secnvm {

std::vector<BlockWrite> Attacker::replay_tuple(BlockKind target, Random& random) const {
  const std::vector<BlockNumber> victims = candidates(BlockKind::data, true);
  if (victims.empty()) return {};
  const size_t first = random.below(victims.size());
  for (size_t tried = 0; tried < victims.size(); ++tried) {
    const BlockNumber data = victims[(first + tried) % victims.size()];
    // Where metadata is written back, the start may be the only instant at which all three agree.
    for (const uint64_t instant : {any_of(history_.at(data), random).instant - 1, uint64_t{0}}) {
      const std::optional<Tuple> old = tuple_for(data, instant);
      if (old && plaintext_of(*old) != plaintext_of({data, instants_, instants_, instants_})) {
        return blocks_of(*old, target);
      }
    }
  }
  return {};
}

// With a block of the same counter, so that only the address in the MAC tells the two apart.
std::vector<BlockWrite> Attacker::splice_tuples(const BlockWrite& a, Random& random) const {
  const Layout& layout = scheme_.layout;
  const auto counter_of = [&](BlockNumber data) {
    return scheme_.counter_value(counters_in(present(layout.counter_of(data).block)), data);
  };
  std::vector<BlockNumber> alike;
  for (const BlockNumber other : candidates(BlockKind::data, true)) {
    if (other != a.block && counter_of(other) == counter_of(a.block)) alike.push_back(other);
  }
  if (alike.empty()) return {};
  const BlockWrite b = present(any_of(alike, random));
  std::vector<BlockWrite> changes = {with_part_of(a, b, BlockKind::data),
                                     with_part_of(b, a, BlockKind::data)};
  if (!scheme_.has_mac_blocks()) return changes;
  for (const auto& [to, from] : {std::pair{a.block, b.block}, {b.block, a.block}}) {
    const Slot slot = layout.mac_of(to);
    const Slot source = layout.mac_of(from);
    if (changes.back().block != slot.block) changes.push_back(present(slot.block));
    set_mac_in(changes.back().contents, slot.index,
               mac_in(present(source.block).contents, source.index));
  }
  return changes;
}

// The data block as it was at that instant, and its metadata whenever that agreed with it.
std::optional<Attacker::Tuple> Attacker::tuple_for(BlockNumber data, uint64_t instant) const {
  if (instant == 0 || !scheme_.mac) return Tuple{data, instant, instant, instant};
  const BlockWrite stored = version(data, instant);
  const Slot mac_slot = scheme_.layout.mac_of(data);
  for (const Version& counters : versions_of(scheme_.layout.counter_of(data).block)) {
    const uint64_t counter = scheme_.counter_value(counters_in(counters.write), data);
    const Mac mac = scheme_.mac->compute(stored.contents, data, counter);
    if (!scheme_.has_mac_blocks() && mac == stored.co_located.mac) {
      return Tuple{data, instant, instant, counters.instant};
    }
    for (const Version& macs : versions_of(mac_slot.block)) {
      if (mac_in(macs.write.contents, mac_slot.index) != mac) continue;
      return Tuple{data, instant, macs.instant, counters.instant};
    }
  }
  return {};
}

Block Attacker::plaintext_of(const Tuple& tuple) const {
  const BlockWrite counters =
      version(scheme_.layout.counter_of(tuple.data).block, tuple.counter_at);
  Block contents = version(tuple.data, tuple.data_at).contents;
  scheme_.decrypt_unverified(contents, tuple.data,
                             scheme_.counter_value(counters_in(counters), tuple.data));
  return contents;
}

// With the target `tree`, the whole branch goes back with the counter block.
std::vector<BlockWrite> Attacker::blocks_of(const Tuple& tuple, BlockKind target) const {
  const Layout& layout = scheme_.layout;
  std::vector<BlockWrite> blocks = {version(tuple.data, tuple.data_at)};
  if (scheme_.has_mac_blocks())
    blocks.push_back(version(layout.mac_of(tuple.data).block, tuple.mac_at));
  for (std::optional slot = layout.counter_of(tuple.data); slot;
       slot = layout.parent_of(slot->block)) {
    blocks.push_back(version(slot->block, tuple.counter_at));
    if (target != BlockKind::tree) break;
  }
  return blocks;
}

}  // namespace secnvm
