// Ranks, bank groups, banks and rows, and where a block lies among them.
#pragma once

#include "kernel/parameters.h"

namespace secnvm::nvm::ddr4 {

// Banks are numbered through the channel. From the highest bits down: rank, bank, bank group.
struct Location {
  size_t bank = 0;
  uint64_t row = 0;
};

class Geometry {
 public:
  explicit Geometry(const Settings& settings);

  [[nodiscard]] size_t ranks() const { return banks() / banks_per_rank(); }
  [[nodiscard]] size_t groups() const { return ranks() << group_bits_; }
  [[nodiscard]] size_t banks() const { return size_t{1} << channel_bank_bits_; }
  [[nodiscard]] size_t banks_per_rank() const { return size_t{1} << rank_bank_bits_; }
  [[nodiscard]] uint64_t blocks_per_row() const { return blocks_per_row_; }
  [[nodiscard]] unsigned bursts_per_block() const { return bursts_per_block_; }

  [[nodiscard]] size_t rank_of(size_t bank) const { return bank >> rank_bank_bits_; }
  [[nodiscard]] size_t group_of(size_t bank) const {
    return (rank_of(bank) << group_bits_) + bank % (size_t{1} << group_bits_);
  }

  [[nodiscard]] Location locate(BlockNumber block) const;

 private:
  // The bits that number a rank's groups, a rank's banks, and the channel's banks.
  unsigned group_bits_;
  unsigned rank_bank_bits_;
  unsigned channel_bank_bits_;
  uint64_t blocks_per_row_;
  unsigned bursts_per_block_;
  bool uses_xor_;
};

}  // namespace secnvm::nvm::ddr4
