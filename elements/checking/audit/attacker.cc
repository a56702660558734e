#include "audit/attacker.h"

#include <set>

namespace secnvm {
namespace {

template <class Contents>
void flip_a_bit(Contents& contents, Random& random) {
  // A check that is one word short misses the end.
  const size_t bits = contents.size() * 8;
  const size_t bit = random.below(3) == 0 ? bits - 1 : random.below(bits);
  contents.set_bits(bit, 1, contents.bits(bit, 1) ^ 1U);
}

}  // namespace

void Attacker::observe(const std::vector<BlockWrite>& writes) {
  ++instants_;
  for (const BlockWrite& write : writes) history_[write.block].push_back({instants_, write});
}

std::vector<BlockWrite> Attacker::plan(const Attack& attack, Random& random) const {
  const bool needs_a_write = attack.kind != Attack::Kind::flip &&
                             attack.kind != Attack::Kind::roll_forward &&
                             attack.kind != Attack::Kind::replay_tuple;
  if (!attack.is_possible(scheme_) || candidates(attack.target, needs_a_write).empty()) return {};
  std::vector<BlockWrite> changes;
  for (const BlockWrite& change : forge(attack, random)) {
    const BlockWrite before = present(change.block);
    if (change.contents != before.contents || change.co_located.mac != before.co_located.mac) {
      changes.push_back(change);
    }
  }
  return changes;
}

std::vector<BlockWrite> Attacker::forge(const Attack& attack, Random& random) const {
  switch (attack.kind) {
    case Attack::Kind::flip:
      return flip(attack.target, random);
    case Attack::Kind::splice:
      return splice(attack.target, random);
    case Attack::Kind::replay:
      return replay(attack.target, random);
    case Attack::Kind::replay_set:
      return replay_set(attack.target, random);
    case Attack::Kind::replay_tuple:
      return replay_tuple(attack.target, random);
    case Attack::Kind::roll_forward:
      return roll_forward(attack.target, random);
    case Attack::Kind::roll_back:
      return roll_back(attack.target, random);
    case Attack::Kind::roll_both:
      return roll_both(attack.target, random);
  }
  return {};
}

const std::vector<Attacker::Version>& Attacker::versions_of(BlockNumber block) const {
  static const std::vector<Version> none;
  const auto versions = history_.find(block);
  return versions != history_.end() ? versions->second : none;
}

BlockWrite Attacker::version(BlockNumber block, uint64_t instant) const {
  BlockWrite found{block, scheme_.layout.kind_of(block), Block(scheme_.layout.block_bytes())};
  for (const Version& each : versions_of(block)) {
    if (each.instant <= instant) found = each.write;
  }
  return found;
}

bool Attacker::beside_the_data(BlockKind target) const {
  return target == BlockKind::mac && !scheme_.has_mac_blocks();
}

// Besides what was written: the metadata of written data, which may still be only on chip.
std::vector<BlockNumber> Attacker::candidates(BlockKind target, bool written_only) const {
  const Layout& layout = scheme_.layout;
  const BlockKind stored_in = beside_the_data(target) ? BlockKind::data : target;
  std::set<BlockNumber> blocks;
  for (const auto& [block, versions] : history_) {
    if (layout.kind_of(block) == stored_in) blocks.insert(block);
    if (written_only || layout.kind_of(block) != BlockKind::data) continue;
    if (stored_in == BlockKind::mac) blocks.insert(layout.mac_of(block).block);
    for (std::optional slot = layout.counter_of(block); slot;
         slot = layout.parent_of(slot->block)) {
      if (layout.kind_of(slot->block) == stored_in) blocks.insert(slot->block);
    }
  }
  return {blocks.begin(), blocks.end()};
}

// A data block moves with what is stored beside it; a co-located MAC moves alone.
BlockWrite Attacker::with_part_of(BlockWrite block, const BlockWrite& other,
                                  BlockKind target) const {
  if (!beside_the_data(target)) return {block.block, block.kind, other.contents, other.co_located};
  block.co_located.mac = other.co_located.mac;
  return block;
}

std::vector<BlockWrite> Attacker::flip(BlockKind target, Random& random) const {
  BlockWrite block = present(any_of(candidates(target, false), random));
  if (beside_the_data(target)) {
    flip_a_bit(block.co_located.mac, random);
  } else {
    flip_a_bit(block.contents, random);
  }
  return {block};
}

std::vector<BlockWrite> Attacker::splice(BlockKind target, Random& random) const {
  const BlockWrite a = present(any_of(candidates(target, true), random));
  if (target == BlockKind::data && scheme_.mac && random.below(2) == 0) {
    if (std::vector<BlockWrite> changes = splice_tuples(a, random); !changes.empty())
      return changes;
  }
  const BlockWrite b = present(any_of(candidates(target, false), random));
  return {with_part_of(a, b, target), with_part_of(b, a, target)};
}

std::vector<BlockWrite> Attacker::replay(BlockKind target, Random& random) const {
  const BlockNumber block = any_of(candidates(target, true), random);
  const uint64_t overwritten_at = any_of(history_.at(block), random).instant;
  return {with_part_of(present(block), version(block, overwritten_at - 1), target)};
}

std::vector<BlockWrite> Attacker::replay_set(BlockKind target, Random& random) const {
  // Where metadata is written back, the start may be the only instant at which all was consistent.
  const uint64_t instant = random.below(4) == 0 ? 0 : random.below(instants_);
  const std::vector<BlockKind> targets = Attack::targets(scheme_);
  const auto end = std::find(targets.begin(), targets.end(), target) + 1;
  std::vector<BlockWrite> changes;
  for (const auto& [block, versions] : history_) {
    if (std::find(targets.begin(), end, scheme_.layout.kind_of(block)) != end) {
      changes.push_back(version(block, instant));
    }
  }
  return changes;
}

}  // namespace secnvm
