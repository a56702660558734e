// How an Ariel's ports find its feed. SST gives them no way to each other, but Ariel builds its
// front end and then its cores' ports, all in its own constructor.
#pragma once

#include <string>

#include "hosts/sst/ariel/ariel_group.h"

namespace secnvm::ariel {

struct PortRoll {
  static inline thread_local PortRoll* latest = nullptr;

  std::string ariel;
  // Null if the settings were refused. Then Ariel is given nothing to issue.
  ArielGroup* group = nullptr;
  size_t ports = 0;
};

}  // namespace secnvm::ariel
