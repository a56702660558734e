// The threat model of Thoth §IV: someone who has seen every write to one channel's NVM, and can
// change any of it, but has neither the keys nor the on-chip state.
#pragma once

#include <map>
#include <vector>

#include "audit/attack.h"
#include "kernel/random.h"

namespace secnvm {

template <class Item>
const Item& any_of(const std::vector<Item>& items, Random& random) {
  return items[random.below(items.size())];
}

class Attacker {
 public:
  explicit Attacker(const Scheme& scheme) : scheme_(scheme) {}

  // Writes that reach the NVM at one instant.
  void observe(const std::vector<BlockWrite>& writes);

  // The changes to make, none of them to a block's present value. Empty if there is nothing yet
  // to attack in this way.
  [[nodiscard]] std::vector<BlockWrite> plan(const Attack& attack, Random& random) const;

  void serialize(Archive& archive) { archive(history_, instants_); }

 private:
  struct Version {
    uint64_t instant = 0;
    BlockWrite write;
  };

  // A data block, and the instants from which it, its MAC and its counter block are taken.
  struct Tuple {
    BlockNumber data;
    uint64_t data_at = 0;
    uint64_t mac_at = 0;
    uint64_t counter_at = 0;
  };

  [[nodiscard]] const std::vector<Version>& versions_of(BlockNumber block) const;
  // As it was after so many instants.
  [[nodiscard]] BlockWrite version(BlockNumber block, uint64_t instant) const;
  [[nodiscard]] BlockWrite present(BlockNumber block) const { return version(block, instants_); }
  [[nodiscard]] std::vector<BlockNumber> candidates(BlockKind target, bool written_only) const;
  [[nodiscard]] bool beside_the_data(BlockKind target) const;
  [[nodiscard]] BlockWrite with_part_of(BlockWrite block, const BlockWrite& other,
                                        BlockKind target) const;

  [[nodiscard]] std::vector<BlockWrite> forge(const Attack& attack, Random& random) const;
  [[nodiscard]] std::vector<BlockWrite> flip(BlockKind target, Random& random) const;
  [[nodiscard]] std::vector<BlockWrite> splice(BlockKind target, Random& random) const;
  [[nodiscard]] std::vector<BlockWrite> replay(BlockKind target, Random& random) const;
  [[nodiscard]] std::vector<BlockWrite> replay_set(BlockKind target, Random& random) const;

  // tuples.cc
  [[nodiscard]] std::vector<BlockWrite> replay_tuple(BlockKind target, Random& random) const;
  [[nodiscard]] std::vector<BlockWrite> splice_tuples(const BlockWrite& a, Random& random) const;
  [[nodiscard]] std::optional<Tuple> tuple_for(BlockNumber data, uint64_t instant) const;
  [[nodiscard]] Block plaintext_of(const Tuple& tuple) const;
  [[nodiscard]] std::vector<BlockWrite> blocks_of(const Tuple& tuple, BlockKind target) const;

  // counter_rolls.cc
  [[nodiscard]] BlockWrite with_counters(const BlockWrite& stored, const Block& counters) const;
  [[nodiscard]] Block counters_in(const BlockWrite& stored) const;
  [[nodiscard]] std::optional<BlockWrite> rolled_forward(const BlockWrite& stored, uint64_t steps,
                                                         Random& random) const;
  [[nodiscard]] std::vector<BlockWrite> roll_forward(BlockKind target, Random& random) const;
  [[nodiscard]] std::vector<BlockWrite> roll_back(BlockKind target, Random& random) const;
  [[nodiscard]] std::vector<BlockWrite> roll_both(BlockKind target, Random& random) const;

  const Scheme& scheme_;
  std::map<BlockNumber, std::vector<Version>> history_;
  uint64_t instants_ = 0;
};

}  // namespace secnvm
