// An observer, not hardware: it notices a ciphertext committed under a counter that did not grow.
#pragma once

#include "kernel/commit.h"
#include "kernel/sparse_array.h"

namespace secnvm::wpq {

class PadLedger {
 public:
  // What record() will need.
  void preload(const PadUse& use) const { highest_counter_.preload(use.block); }

  void record(const PadUse& use) {
    uint64_t& highest = highest_counter_[use.block];
    if (use.counter <= highest) ++reuses_;
    highest = std::max(highest, use.counter);
  }

  // Zero for a block that was never written.
  [[nodiscard]] uint64_t highest(BlockNumber block) const { return highest_counter_.get(block); }
  [[nodiscard]] uint64_t reuses() const { return reuses_; }

  void serialize(Archive& archive) { archive(highest_counter_, reuses_); }

 private:
  SparseArray<uint64_t> highest_counter_;
  uint64_t reuses_ = 0;
};

}  // namespace secnvm::wpq
