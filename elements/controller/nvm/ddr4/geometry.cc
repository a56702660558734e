#include "nvm/ddr4/geometry.h"

#include "kernel/machine.h"
#include "nvm/ddr4/parameters.h"

namespace secnvm::nvm::ddr4 {
namespace {

constexpr size_t burst_bytes = 64;

template <class Key>
unsigned bits_of(const Key& key, const Settings& settings) {
  const uint64_t value = key(settings);
  if ((value & (value - 1)) != 0) {
    key.refuse(settings, "must be a power of two; the allowed range is " + key.allowed());
  }
  return __builtin_ctzll(value);
}

}  // namespace

Geometry::Geometry(const Settings& settings)
    : group_bits_(bits_of(bank_groups, settings)),
      rank_bank_bits_(group_bits_ + bits_of(banks_per_group, settings)),
      channel_bank_bits_(rank_bank_bits_ + bits_of(ddr4::ranks, settings)),
      blocks_per_row_((uint64_t{1} << bits_of(row_size, settings)) /
                      AddressMap(settings).block_bytes()),
      bursts_per_block_(AddressMap(settings).block_bytes() / burst_bytes),
      uses_xor_(mapping(settings) == "xor") {}

Location Geometry::locate(BlockNumber block) const {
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

}  // namespace secnvm::nvm::ddr4
