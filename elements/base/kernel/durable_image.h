// All that a channel keeps without power: the NVM, with the queue drained into it, and the
// on-chip non-volatile registers.
#pragma once

#include <set>

#include "kernel/commit.h"
#include "kernel/sparse_blocks.h"

namespace secnvm {

class DurableImage {
 public:
  explicit DurableImage(size_t bytes_each) : blocks_(bytes_each) {}

  // An image that starts as `base` without copying it. `base` must not change meanwhile.
  static DurableImage over(const DurableImage& base);

  void apply(const Commit& commit);
  void write(const BlockWrite& write);
  void write(const RegisterWrite& write);

  [[nodiscard]] size_t block_bytes() const { return blocks_.block_bytes(); }
  [[nodiscard]] Block read(BlockNumber block) const;
  [[nodiscard]] Tags co_located(BlockNumber block) const;
  [[nodiscard]] uint64_t read(Register source) const;
  // The blocks ever written from `first` up to but not including `end`, in ascending order.
  [[nodiscard]] std::vector<BlockNumber> written(BlockNumber first, BlockNumber end) const;
  // The indices of a file's words that are not zero, in ascending order.
  [[nodiscard]] std::set<uint64_t> nonzero(Register::File file) const;

  [[nodiscard]] const SparseBlocks& own_blocks() const { return blocks_; }
  // Each that has been set, in the order of their first setting.
  [[nodiscard]] const std::vector<RegisterWrite>& own_registers() const { return registers_; }

  void serialize(Archive& archive) { archive(blocks_, tagged_, co_located_, set_, registers_); }

 private:
  const DurableImage* base_ = nullptr;
  SparseBlocks blocks_;
  BlockIndex tagged_;
  LargeVector<Tags> co_located_;  // By the slot in tagged_.
  BlockIndex set_;
  std::vector<RegisterWrite> registers_;  // By the slot in set_.
};

}  // namespace secnvm
