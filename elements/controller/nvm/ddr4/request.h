// A block to read or write, without its contents.
#pragma once

#include "nvm/ddr4/geometry.h"

namespace secnvm::nvm::ddr4 {

struct Request {
  Ticket ticket = 0;
  BankRow location;
  bool is_write = false;
  Time arrival{};
};

}  // namespace secnvm::nvm::ddr4
