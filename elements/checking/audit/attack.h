// What an attacker can try, and on which blocks. The threat model is that of Thoth §IV: someone who
// has seen every write to one channel's NVM, and can change any of it, but has neither the keys nor
// the on-chip state.
//
// A replayed set is all blocks of the target's kind, and of the kinds before it, at one earlier
// instant. A running machine never reads its shadow table, and reads its PUB only to decide what to
// write back, so tampering with either is harmless unless a crash follows.
#pragma once

#include <array>
#include <string>

#include "audit/nvm_history.h"

namespace secnvm {

struct Attack {
  enum class Kind : uint8_t {
    flip,          // One bit.
    splice,        // Two blocks change places.
    replay,        // One block goes back to an older value.
    replay_set,    // Every block of the target's kind, and of the kinds before it, goes back to one
                   // earlier instant. With the last kind, that is the whole NVM.
    replay_tuple,  // A data block goes back with the MAC and the counter block that belong to it,
                   // and with the target `tree` its branch too. It is then read first.
    // SCUE's Table I, on counter blocks alone.
    roll_forward,  // A counter grows.
    roll_back,     // The counters go back, with or without their signature.
    roll_both,     // One block is replayed, and counters grow by as much as it lost.
  };
  static constexpr std::array<const char*, 8> kind_names = {
      "flip",         "splice",       "replay",    "replay-set",
      "replay-tuple", "roll-forward", "roll-back", "roll-both"};
  // From the data outwards, as they lie in NVM, which is the order that replay_set goes by.
  static std::vector<BlockKind> targets(const Scheme& scheme);

  // By the names above, and those of the block kinds.
  static Attack named(const std::string& kind, const std::string& target);

  Kind kind = Kind::flip;
  BlockKind target = BlockKind::data;

  // Whether the scheme keeps the target in NVM, and the kind applies to it.
  [[nodiscard]] bool is_possible(const Scheme& scheme) const;
  // The changes to make, none of them to a block's present value. Empty if there is nothing yet
  // to attack in this way.
  [[nodiscard]] Changes plan(const NvmHistory& nvm, Random& random) const;
};

}  // namespace secnvm
