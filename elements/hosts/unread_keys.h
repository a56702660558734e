// What a user is told of keys that they set and that nothing read.
#pragma once

#include <string>
#include <vector>

#include "kernel/text.h"

namespace secnvm {

inline std::string warning_about_unread(const std::vector<std::string>& keys) {
  return "nothing that ran reads these keys, so they had no effect: " + joined(keys, ", ");
}

}  // namespace secnvm
