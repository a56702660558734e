// This folder has the keys of the on-chip structures that more than one part must know.
#pragma once

#include "kernel/parameters.h"

namespace secnvm {

inline Section on_chip_section;

}  // namespace secnvm
