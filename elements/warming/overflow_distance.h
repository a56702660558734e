// How far a format of counters is from its steady state when it starts at zero.
#pragma once

#include <optional>

#include "kernel/settings.h"

namespace secnvm::warming {

// The mean number of writes to random blocks of a page between two overflows. Nothing, if so many
// that re-encryption adds under a fiftieth to them.
std::optional<uint64_t> writes_between_overflows(const Settings& settings);

}  // namespace secnvm::warming
