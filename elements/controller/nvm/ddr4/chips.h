// The DRAM chips of a channel and their two buses: which rows are open, and the earliest time at
// which the data sheet allows each command. They choose nothing.
#pragma once

#include <array>
#include <optional>
#include <vector>

#include "kernel/archive.h"
#include "nvm/ddr4/command.h"
#include "nvm/ddr4/timings.h"

namespace secnvm::nvm::ddr4 {

class Chips {
 public:
  Chips(const Geometry& geometry, const Timings& timings);

  [[nodiscard]] std::optional<uint64_t> open_row(size_t bank) const { return open_rows_[bank]; }
  [[nodiscard]] Time earliest(Command::Kind kind, size_t bank) const;
  void execute(const Command& command);
  // Of the latest read or write.
  [[nodiscard]] Time data_ends() const { return last_burst_.end; }

  void serialize(Archive& archive) {
    archive(open_rows_, banks_, groups_, ranks_, command_bus_free_at_, last_burst_);
  }

 private:
  // Each time is the earliest for the command of that name. A column command is a read or a write.
  struct Bank {
    Time activate{}, column{}, precharge{};
  };
  struct Group {
    Time activate{}, column{}, read{};
  };
  struct Rank : Group {
    Time refresh{};
    // When each of the last four activates leaves the tFAW window, oldest first.
    std::array<Time, 4> window_ends{};
  };
  struct Burst {
    Time end{};
    size_t rank = 0;
    bool is_read = false;
  };

  [[nodiscard]] Time earliest_data(size_t rank, bool is_write) const;

  Geometry geometry_;
  Timings timings_;

  std::vector<std::optional<uint64_t>> open_rows_;
  std::vector<Bank> banks_;
  std::vector<Group> groups_;
  std::vector<Rank> ranks_;
  Time command_bus_free_at_{};
  Burst last_burst_;
};

}  // namespace secnvm::nvm::ddr4
