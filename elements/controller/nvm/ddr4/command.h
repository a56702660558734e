// What goes over the channel's command bus.
#pragma once

#include "nvm/ddr4/geometry.h"

namespace secnvm::nvm::ddr4 {

struct Command {
  enum class Kind : uint8_t { activate, precharge, read, write, refresh };

  Kind kind = Kind::activate;
  Location location;  // A refresh is for the whole rank of this bank.
  Time at{};

  [[nodiscard]] bool moves_data() const { return kind == Kind::read || kind == Kind::write; }
};

}  // namespace secnvm::nvm::ddr4
