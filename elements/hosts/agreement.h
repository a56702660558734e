// A key has one value in a machine. Each unit has its own copy of the keys that it shares with
// others, so a host checks the copies against each other before anything runs.
#pragma once

#include <string>
#include <vector>

#include "kernel/archive.h"
#include "kernel/parameters.h"

namespace secnvm {

// What one unit takes each of its keys to be, defaults included, in canonical spelling.
struct UnitValues {
  std::string unit;
  Settings values;

  void serialize(Archive& archive) { archive(unit, values); }
};

// Leaves out the placement keys, which tell units apart. Refuses a value that is wrong in itself.
UnitValues values_of(std::string unit, const std::vector<const Section*>& sections,
                     const Settings& settings);

// Throws an InputError that names the first two units that differ.
void require_agreement(const std::vector<UnitValues>& units);

}  // namespace secnvm
