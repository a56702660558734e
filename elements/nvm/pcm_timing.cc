#include "nvm/pcm_timing.h"

#include <algorithm>

#include "kernel/machine.h"
#include "kernel/random.h"
#include "nvm/parameters.h"

namespace secnvm::nvm {

PcmTiming::PcmTiming(const Settings& settings)
    : banks_(ranks(settings) * nvm::banks(settings)),
      rank_count_(ranks(settings)),
      blocks_per_row_(row_size(settings) / AddressMap(settings).block_bytes()),
      t_rcd_(read_latency(settings)),
      t_wr_(write_latency(settings)),
      t_cl_(t_cl(settings)),
      t_cwd_(t_cwd(settings)),
      t_burst_(t_burst(settings) * (AddressMap(settings).block_bytes() / 64)),
      t_faw_(t_faw(settings)),
      t_wtr_(t_wtr(settings)),
      open_rows_(banks_),
      ranks_(rank_count_) {
  if (row_size(settings) % AddressMap(settings).block_bytes() != 0) {
    row_size.refuse(settings, "must be a multiple of block_bytes");
  }
}

// Consecutive blocks go to consecutive banks. Each stripe of rows starts at a bank of its own, so
// that addresses a power of two apart, such as the cores' logs, do not all meet in one.
PcmTiming::Place PcmTiming::place_of(BlockNumber block) const {
  const uint64_t row = block.value / banks_ / blocks_per_row_;
  return {(block.value % banks_ + Random::mix(row) % banks_) % banks_, row};
}

Time PcmTiming::open_row(Time now, Place place) {
  open_rows_[place.bank] = place.row;
  std::array<Time, 4>& ends = ranks_[place.bank % rank_count_].window_ends;
  const Time start = std::max(now, ends[0]);
  ends = {ends[1], ends[2], ends[3], start + t_faw_};
  return start + t_rcd_;
}

Time PcmTiming::read_column(Time now, size_t bank) const {
  return std::max(now, ranks_[bank % rank_count_].readable_at) + t_cl_;
}

Time PcmTiming::transfer(Time now) {
  bus_free_at_ = std::max(now, bus_free_at_) + t_burst_;
  return bus_free_at_;
}

Time PcmTiming::write_cells(Time now, size_t bank) {
  const Time data_ends = transfer(now);
  ranks_[bank % rank_count_].readable_at = data_ends + t_wtr_;
  return data_ends + t_wr_;
}

}  // namespace secnvm::nvm
