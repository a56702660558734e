// How long PCM takes, apart from what it stores. Each call books what it uses, and says when that
// step is over. Calls must come in the order of time.
#pragma once

#include <array>
#include <optional>
#include <vector>

#include "kernel/archive.h"
#include "kernel/divisor.h"
#include "kernel/parameters.h"

namespace secnvm::nvm {

class PcmTiming {
 public:
  struct Place {
    size_t bank = 0;
    uint64_t row = 0;
  };

  explicit PcmTiming(const Settings& settings);

  [[nodiscard]] size_t banks() const { return banks_; }
  [[nodiscard]] Place place_of(BlockNumber block) const;
  [[nodiscard]] bool row_is_open(Place place) const { return open_rows_[place.bank] == place.row; }

  // A read is three steps: array to row buffer, row buffer to the bus's edge, the bus.
  Time open_row(Time now, Place place);
  [[nodiscard]] Time read_column(Time now, size_t bank) const;
  Time transfer(Time now);

  // A write is two: its command, then the bus and the cells. It leaves the open row open.
  [[nodiscard]] Time write_command(Time now) const { return now + t_cwd_; }
  Time write_cells(Time now, size_t bank);

  void serialize(Archive& archive) { archive(open_rows_, ranks_, bus_free_at_); }

 private:
  struct Rank {
    // When each of the last four row reads leaves the tFAW window, oldest first.
    std::array<Time, 4> window_ends{};
    Time readable_at{};
  };

  Divisor banks_;
  Divisor rank_count_;
  Divisor blocks_per_row_;
  Time t_rcd_, t_wr_, t_cl_, t_cwd_, t_burst_, t_faw_, t_wtr_;

  std::vector<std::optional<uint64_t>> open_rows_;
  std::vector<Rank> ranks_;
  Time bus_free_at_{};
};

}  // namespace secnvm::nvm
