// A recording is FILE, FILE.1, FILE.2 and so on, and it is easy to name too few of them, or one
// that an earlier recording left behind.
#pragma once

#include <string>
#include <vector>

#include "kernel/parameters.h"

namespace secnvm {

void warn_of_broken_recordings(const Settings& settings, const std::vector<std::string>& paths,
                               std::vector<std::string>& warnings);

}  // namespace secnvm
