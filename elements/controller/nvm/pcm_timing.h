// How long PCM takes, apart from what it stores. Each call books what it uses, and says when that
// step is over. Calls must come in the order of time.
#pragma once

#include <array>
#include <optional>
#include <vector>

#include "kernel/divisor.h"
#include "kernel/messages/device.h"
#include "kernel/parameters.h"

namespace secnvm::nvm {

class PcmTiming {
 public:
  struct Service {
    Time bank_ready{};
    Time done{};  // A read's data has crossed the bus; a write's is in the array.
  };

  explicit PcmTiming(const Settings& settings);

  [[nodiscard]] const BankGeometry& geometry() const { return geometry_; }
  [[nodiscard]] bool row_is_open(BankRow place) const {
    return open_rows_[place.bank] == place.row;
  }

  // First the row, which may take no time, and then the block within it.
  Time open_row(Time now, BankRow place, bool for_write);
  Service read(Time now, size_t bank);
  Service write(Time now, size_t bank);

  void serialize(Archive& archive) { archive(open_rows_, ranks_, bus_free_at_); }

 private:
  struct Rank {
    // When each of the last four row reads leaves the tFAW window, oldest first.
    std::array<Time, 4> window_ends{};
    Time readable_at{};
  };

  Time transfer(Time earliest);

  BankGeometry geometry_;
  Divisor banks_per_rank_;
  bool writes_read_their_row_;
  bool writes_overlap_;
  Time t_rcd_, t_wr_, t_cl_, t_cwd_, t_burst_, t_faw_, t_wtr_;

  std::vector<std::optional<uint64_t>> open_rows_;
  std::vector<Rank> ranks_;
  Time bus_free_at_{};
};

}  // namespace secnvm::nvm
