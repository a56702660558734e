// The threat model of Thoth §IV: someone who has seen every write to one channel's NVM, and can
// change any of it, but has neither the keys nor the on-chip state.
#pragma once

#include "audit/attack.h"
#include "audit/nvm_history.h"

namespace secnvm {

class Attacker {
 public:
  explicit Attacker(const Scheme& scheme) : nvm_(scheme) {}

  // Writes that reach the NVM at one instant.
  void observe(const std::vector<BlockWrite>& writes) { nvm_.add_instant(writes); }

  // The changes to make, none of them to a block's present value. Empty if there is nothing yet
  // to attack in this way.
  [[nodiscard]] Changes plan(const Attack& attack, Random& random) const;

  void serialize(Archive& archive) { archive(nvm_); }

 private:
  NvmHistory nvm_;
};

}  // namespace secnvm
