// The load/store trace of Ramulator 2.
//
// A line is: LD|ST address. Its ReadWriteTrace has no addresses, and is refused.
#include "traces/column_format.h"

namespace secnvm {
namespace {

struct RamulatorLoadStore final : ColumnFormat {
  RamulatorLoadStore()
      : ColumnFormat("op=LD/ST address", {Addresses::physical, Level::below_caches}) {}
};

const bool registered = trace_format.add<RamulatorLoadStore>(
    "ramulator-load-store", "Ramulator 2's trace of LD and ST requests.");

}  // namespace
}  // namespace secnvm
