// The attacks on whole blocks. The others are in tuples.h and counter_rolls.h.
#include "audit/attack.h"

#include <algorithm>

#include "audit/counter_rolls.h"
#include "audit/tuples.h"

namespace secnvm {
namespace {

template <class Contents>
void flip_a_bit(Contents& contents, Random& random) {
  // A check that is one word short misses the end.
  const size_t bits = contents.size() * 8;
  const size_t bit = random.below(3) == 0 ? bits - 1 : random.below(bits);
  contents.set_bits(bit, 1, contents.bits(bit, 1) ^ 1U);
}

// A data block moves with what is stored beside it; a co-located MAC moves alone.
BlockWrite with_part_of(const NvmHistory& nvm, BlockWrite block, const BlockWrite& other,
                        BlockKind target) {
  const bool whole = !nvm.beside_the_data(target);
  if (whole) return {block.block, block.kind, other.contents, other.co_located};
  block.co_located.mac = other.co_located.mac;
  return block;
}

Changes flip(const NvmHistory& nvm, BlockKind target, Random& random) {
  BlockWrite block = nvm.present(any_of(nvm.candidates(target, false), random));
  if (nvm.beside_the_data(target)) {
    flip_a_bit(block.co_located.mac, random);
  } else {
    flip_a_bit(block.contents, random);
  }
  return {block};
}

Changes splice(const NvmHistory& nvm, BlockKind target, Random& random) {
  const BlockWrite a = nvm.present(any_of(nvm.candidates(target, true), random));
  if (target == BlockKind::data && nvm.scheme.mac && random.below(2) == 0) {
    if (Changes changes = splice_tuples(nvm, a, random); !changes.empty()) return changes;
  }
  const BlockWrite b = nvm.present(any_of(nvm.candidates(target, false), random));
  return {with_part_of(nvm, a, b, target), with_part_of(nvm, b, a, target)};
}

Changes replay(const NvmHistory& nvm, BlockKind target, Random& random) {
  const BlockNumber block = any_of(nvm.candidates(target, true), random);
  const uint64_t overwritten_at = any_of(nvm.versions_of(block), random).instant;
  return {with_part_of(nvm, nvm.present(block), nvm.version(block, overwritten_at - 1), target)};
}

Changes replay_set(const NvmHistory& nvm, BlockKind target, Random& random) {
  // Where metadata is written back, the start may be the only instant at which all was consistent.
  const uint64_t instant = random.below(4) == 0 ? 0 : random.below(nvm.instants());
  const std::vector<BlockKind> targets = Attack::targets(nvm.scheme);
  const auto end = std::find(targets.begin(), targets.end(), target) + 1;
  Changes changes;
  for (const auto& [block, versions] : nvm.blocks()) {
    if (std::find(targets.begin(), end, nvm.scheme.layout.kind_of(block)) != end) {
      changes.push_back(nvm.version(block, instant));
    }
  }
  return changes;
}

// Where the tree is a sum, this may get past it. Then an old data block and MAC have a use too.
Changes balanced_replay(const NvmHistory& nvm, Random& random) {
  if (nvm.scheme.can_rebuild_tree() && nvm.scheme.digests->sums()) {
    if (Changes tuple = replay_tuple(nvm, BlockKind::counter, random); !tuple.empty()) {
      Changes changes = roll_both(nvm, tuple.back(), random);
      if (!changes.empty()) {
        changes.insert(changes.end(), tuple.begin(), tuple.end() - 1);
        return changes;
      }
    }
  }
  return roll_both(nvm, replay(nvm, BlockKind::counter, random).front(), random);
}

Changes forge(const NvmHistory& nvm, const Attack& attack, Random& random) {
  switch (attack.kind) {
    case Attack::Kind::flip:
      return flip(nvm, attack.target, random);
    case Attack::Kind::splice:
      return splice(nvm, attack.target, random);
    case Attack::Kind::replay:
      return replay(nvm, attack.target, random);
    case Attack::Kind::replay_set:
      return replay_set(nvm, attack.target, random);
    case Attack::Kind::replay_tuple:
      return replay_tuple(nvm, attack.target, random);
    case Attack::Kind::roll_forward:
      return roll_forward(nvm, attack.target, random);
    case Attack::Kind::roll_back:
      return roll_back(nvm, replay(nvm, attack.target, random).front(), random);
    case Attack::Kind::roll_both:
      return balanced_replay(nvm, random);
  }
  return {};
}

}  // namespace

Attack Attack::named(const std::string& kind, const std::string& target) {
  const auto* kind_name = std::find(kind_names.begin(), kind_names.end(), kind);
  const auto found = std::find_if(block_kinds().begin(), block_kinds().end(),
                                  [&](const auto& each) { return each.second.name == target; });
  ensure(kind_name != kind_names.end() && found != block_kinds().end(), "an attack has names");
  return {static_cast<Kind>(kind_name - kind_names.begin()), found->first};
}

std::vector<BlockKind> Attack::targets(const Scheme& scheme) {
  std::vector<BlockKind> kinds;
  for (const Region& region : scheme.layout.regions()) kinds.push_back(region.kind);
  kinds.push_back(BlockKind::shadow);
  return kinds;
}

bool Attack::is_possible(const Scheme& scheme) const {
  if (kind >= Kind::roll_forward && target != BlockKind::counter) return false;
  if (kind == Kind::replay_tuple && target != BlockKind::counter && target != BlockKind::tree)
    return false;
  switch (target) {
    case BlockKind::counter:
      return scheme.counters != nullptr;
    case BlockKind::mac:
      return scheme.mac != nullptr;
    case BlockKind::tree:
      return scheme.tree && scheme.layout.levels() > 1;
    case BlockKind::pub:
      return scheme.has_pub();
    case BlockKind::shadow:
      return scheme.recovery_aid != nullptr;
    default:
      return true;
  }
}

Changes Attack::plan(const NvmHistory& nvm, Random& random) const {
  const bool needs_a_write =
      kind != Kind::flip && kind != Kind::roll_forward && kind != Kind::replay_tuple;
  if (!is_possible(nvm.scheme) || nvm.candidates(target, needs_a_write).empty()) return {};
  Changes changes;
  for (const BlockWrite& change : forge(nvm, *this, random)) {
    const BlockWrite before = nvm.present(change.block);
    if (change.contents != before.contents || change.co_located.mac != before.co_located.mac) {
      changes.push_back(change);
    }
  }
  return changes;
}

}  // namespace secnvm
