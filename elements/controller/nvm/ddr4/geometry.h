// Ranks, bank groups, banks and rows, and where a block lies among them.
//
// The XOR mapping is in the manner of Skylake's, but does not use its bits. Rows are not limited in
// number, so metadata lies above nvm.capacity in the same banks.
#pragma once

#include "kernel/divisor.h"
#include "kernel/machine.h"
#include "kernel/messages/device.h"
#include "nvm/ddr4/parameters.h"

namespace secnvm::nvm::ddr4 {

// Banks are numbered through the channel. From the highest bits down: rank, bank, bank group.
class Geometry {
 public:
  explicit Geometry(const Settings& settings)
      : group_bits_(bits_of(bank_groups, settings)),
        rank_bank_bits_(group_bits_ + bits_of(banks_per_group, settings)),
        channel_bank_bits_(rank_bank_bits_ + bits_of(ddr4::ranks, settings)),
        blocks_per_row_((uint64_t{1} << bits_of(row_size, settings)) /
                        AddressMap(settings).block_bytes()),
        bursts_per_block_(AddressMap(settings).block_bytes() / burst_bytes),
        uses_xor_(mapping(settings) == "xor") {}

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

  [[nodiscard]] BankRow locate(BlockNumber block) const {
    const uint64_t column = block.value % blocks_per_row_;
    const uint64_t row = block.value / blocks_per_row_ / banks();
    uint64_t bank = block.value / blocks_per_row_;
    if (uses_xor_ && banks() > 1) {
      // A stream alternates between two bank groups, and so is not held to tCCD_L.
      bank ^= column % 2;
      // Every bit of the row counts, since heaps and metadata lie large powers of two apart.
      for (uint64_t rest = row; rest != 0; rest /= banks()) bank ^= rest;
    }
    return {bank % banks(), row};
  }

 private:
  static constexpr size_t burst_bytes = 64;

  template <class Key>
  static unsigned bits_of(const Key& key, const Settings& settings) {
    const uint64_t value = key(settings);
    if ((value & (value - 1)) != 0) {
      key.refuse(settings, "must be a power of two; the allowed range is " + key.allowed());
    }
    return __builtin_ctzll(value);
  }

  // The bits that number a rank's groups, a rank's banks, and the channel's banks.
  unsigned group_bits_;
  unsigned rank_bank_bits_;
  unsigned channel_bank_bits_;
  Divisor blocks_per_row_;
  unsigned bursts_per_block_;
  bool uses_xor_;
};

}  // namespace secnvm::nvm::ddr4
