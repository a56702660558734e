#include "nvm/pcm_timing.h"

#include <algorithm>

#include "kernel/machine.h"
#include "nvm/parameters.h"

namespace secnvm::nvm {
namespace {

BankGeometry bank_geometry(const Settings& settings) {
  const uint64_t block = AddressMap(settings).block_bytes();
  if (row_size(settings) % block != 0) {
    row_size.refuse(settings, "must be a multiple of block_bytes");
  }
  const std::string order = mapping(settings);
  const uint64_t row = row_size(settings);
  const uint64_t run =
      order.find("row-column") == 0 ? block : std::max(bank_run(settings) / row * row, row);
  return {ranks(settings) * banks(settings), row / block, run / block,
          order.find("hashed") != std::string::npos};
}

}  // namespace

PcmTiming::PcmTiming(const Settings& settings)
    : geometry_(bank_geometry(settings)),
      banks_per_rank_(banks(settings)),
      writes_read_their_row_(write_mode(settings) != "direct"),
      writes_overlap_(write_mode(settings) == "recovery"),
      t_rcd_(read_latency(settings)),
      t_wr_(write_latency(settings)),
      t_cl_(t_cl(settings)),
      t_cwd_(t_cwd(settings)),
      t_burst_(t_burst(settings) * (AddressMap(settings).block_bytes() / 64)),
      t_faw_(t_faw(settings)),
      t_wtr_(t_wtr(settings)),
      open_rows_(geometry_.banks),
      ranks_(ranks(settings)) {}

Time PcmTiming::open_row(Time now, BankRow place, bool for_write) {
  const bool was_open = std::exchange(open_rows_[place.bank], place.row) == place.row;
  if (was_open || (for_write && !writes_read_their_row_)) return now;
  std::array<Time, 4>& ends = ranks_[place.bank / banks_per_rank_].window_ends;
  const Time start = std::max(now, ends[0]);
  ends = {ends[1], ends[2], ends[3], start + t_faw_};
  return start + t_rcd_;
}

// The next command may follow a burst later, so the reads of an open row stream.
PcmTiming::Service PcmTiming::read(Time now, size_t bank) {
  const Time data_ends =
      transfer(std::max(now, ranks_[bank / banks_per_rank_].readable_at) + t_cl_);
  return {data_ends - t_cl_, data_ends};
}

PcmTiming::Service PcmTiming::write(Time now, size_t bank) {
  const Time data_ends = transfer(now + t_cwd_);
  ranks_[bank / banks_per_rank_].readable_at = data_ends + t_wtr_;
  const Time written = data_ends + t_wr_;
  return {writes_overlap_ ? data_ends - t_cwd_ : written, written};
}

Time PcmTiming::transfer(Time earliest) {
  bus_free_at_ = std::max(earliest, bus_free_at_) + t_burst_;
  return bus_free_at_;
}

}  // namespace secnvm::nvm
