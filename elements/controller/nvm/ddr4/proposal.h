// A command that could come next, and why.
#pragma once

#include "nvm/ddr4/command.h"
#include "nvm/ddr4/timings.h"

namespace secnvm::nvm::ddr4 {

struct Proposal {
  // Of two commands for the same clock, the first purpose wins, and then the older request.
  enum class Purpose : uint8_t { refresh, transfer, change_row, timeout };

  Command command{{}, {}, never};
  Purpose purpose = Purpose::timeout;
  // Of the request that it is for, if any.
  uint64_t turn = 0;
  size_t place = 0;
  bool overtakes_on_bus = false;
};

}  // namespace secnvm::nvm::ddr4
