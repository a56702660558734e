// How a host makes a unit. A policy knows nothing of the unit that it is part of, so this is where
// the two are introduced.
#pragma once

#include <memory>

#include "kernel/unit_type.h"

namespace secnvm {

// The unit that this thread is making.
struct Assembly {
  const UnitType& type;
  // Points to the unit's statistics once there is a unit.
  std::shared_ptr<Statistics*> statistics;
  std::shared_ptr<MechanismLog> mechanisms;

  // Null if there is none.
  static const Assembly* current();

  // A unit is given only the keys of its sections, so any other would silently keep its default.
  void require_listed(const Parameter& parameter) const;
};

std::unique_ptr<Unit> assemble(const UnitType& type, const Settings& settings);

}  // namespace secnvm
