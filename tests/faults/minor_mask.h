// For faults that mistake a minor counter for the whole, however wide the machine makes it.
#pragma once

#include "policies/counters/counter_format.h"

namespace secnvm::faults {

inline uint64_t minor_mask(const Settings& settings) {
  const std::optional<Minors> minors = counter_format_axis.make(settings)->minors();
  return (uint64_t{1} << required(minors).bits) - 1;
}

}  // namespace secnvm::faults
