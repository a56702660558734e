// What an attacker who only listens could learn: anything whose pad is blank or has been used
// before.
#pragma once

#include <optional>
#include <string>

#include "kernel/settings.h"

namespace secnvm {

// The settings are those of a recorded run, and name its journal. Gives the first such leak.
std::optional<std::string> find_leak(const Settings& run);

}  // namespace secnvm
