// The traces of DRAMsim3 and DRAMSim2 (k6 and mase). Both count the memory's cycles, and take BOFF
// for a write and P_LOCK_WR for a read.
//
// A line is: hex-address operation cycle. In a mix with other stamped formats the clock is 1.6 GHz.
#include "traces/column_format.h"

namespace secnvm {
namespace {

struct DramSim final : ColumnFormat {
  DramSim()
      : ColumnFormat(
            "address:hex op=READ|IFETCH|P_MEM_RD|P_FETCH|P_LOCK_RD|P_LOCK_WR/WRITE|P_MEM_WR|BOFF "
            "time",
            {Addresses::physical, Level::below_caches, 0, 0, memory_clock}) {}
};

const bool registered = trace_format.add<DramSim>(
    "dramsim", "The traces of DRAMsim3 and DRAMSim2: an address, an operation and a cycle.");

}  // namespace
}  // namespace secnvm
