// How a host makes a unit. A policy knows nothing of the unit that it is part of, so this is where
// the two are introduced.
#pragma once

#include <memory>

#include "kernel/unit_type.h"

namespace secnvm {

// The unit that this thread is making.
struct Assembly {
  const UnitType* type;  // Null for what the functional warm-up makes.
  // Points to the unit's statistics once there is a unit.
  std::shared_ptr<Statistics*> statistics;
  std::shared_ptr<MechanismLog> mechanisms;

  // Null if there is none.
  static const Assembly* current();

  // A unit is given only the keys of its sections, so any other would silently keep its default.
  void require_listed(const Parameter& parameter) const;
};

// While it lives, what this thread makes is a part of its assembly.
class Assembling {
 public:
  explicit Assembling(const UnitType& type) : Assembling(&type, nullptr) {}
  // Of no unit. What is made counts in these statistics.
  explicit Assembling(Statistics& statistics) : Assembling(nullptr, &statistics) {}
  Assembling(const Assembling&) = delete;
  Assembling& operator=(const Assembling&) = delete;
  ~Assembling();

  const Assembly assembly;

 private:
  Assembling(const UnitType* type, Statistics* statistics);

  const Assembly* outer_;
};

std::unique_ptr<Unit> assemble(const UnitType& type, const Settings& settings);

}  // namespace secnvm
