// Makes the built-in choice that a wrapper forwards to.
#pragma once

#include "kernel/axis.h"

namespace secnvm::faults {

inline Settings with(Settings settings, const std::string& key, const std::string& value) {
  settings[key] = value;
  return settings;
}

template <class AnyAxis, class... Arguments>
auto built_in(const AnyAxis& axis, const char* choice, const Settings& settings,
              const Arguments&... arguments) {
  return axis.make(with(settings, axis.key(), choice), arguments...);
}

// The help of a wrapper that changes nothing, and so shows that a fault alone does the harm.
inline constexpr char no_fault[] = "The built-in choice, wrapped with no fault.";

}  // namespace secnvm::faults
