// The choice of device, from which the graph builder picks the unit.
#pragma once

#include "kernel/parameters.h"

namespace secnvm::nvm {

inline Section timing_section;

inline const Choice timing{
    timing_section,
    "nvm.timing",
    "builtin",
    "What times the memory. All but builtin and ddr4 come from SST's memHierarchy.",
    {{"builtin", "The PCM device that the other nvm keys describe."},
     {"ddr4", "The DDR4-3200 device that the ddr4 keys describe."},
     {"simplemem", "memHierarchy.simpleMem: one latency for reads and writes, and no banks."},
     {"timingdram", "memHierarchy.timingDRAM, as DDR4-2400."},
     {"messier", "Messier, as PCM. It acknowledges a write on entry to its own buffer."},
     {"custom", "A memHierarchy controller that your topology file links to the bridge."}}};

}  // namespace secnvm::nvm
