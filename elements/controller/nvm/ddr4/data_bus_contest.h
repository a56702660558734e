// Which of the reads and writes whose rows are open gets the data bus.
#pragma once

#include <tuple>

#include "nvm/ddr4/command.h"

namespace secnvm::nvm::ddr4 {

class DataBusContest {
 public:
  // A read counts as later than its command by `read_handicap`.
  explicit DataBusContest(Time read_handicap) : read_handicap_(read_handicap) {}

  void enter(const Proposal& transfer) {
    const Command& command = transfer.command;
    const Time time = command.at + (command.kind == Command::Kind::read ? read_handicap_ : Time{});
    if (soonest_time_ == never || transfer.turn < oldest_.turn) oldest_ = transfer;
    if (std::tie(time, transfer.turn) < std::tie(soonest_time_, soonest_.turn)) {
      soonest_ = transfer;
      soonest_time_ = time;
    }
  }

  // Another burst of the same rank and direction is always soonest. If it could always overtake,
  // a stream of reads would starve every write.
  [[nodiscard]] Proposal winner(bool may_overtake) const {
    Proposal chosen = may_overtake ? soonest_ : oldest_;
    chosen.overtakes_on_bus = chosen.turn != oldest_.turn;
    return chosen;
  }

 private:
  Time read_handicap_;
  Proposal soonest_;
  Time soonest_time_ = never;
  Proposal oldest_;
};

}  // namespace secnvm::nvm::ddr4
