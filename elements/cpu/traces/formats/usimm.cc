// USIMM's trace. It gives each file a memory of its own, unless the name starts with MT.
//
// A line is: instructions R hex-address hex-pc, or instructions W hex-address. A file with neither
// a 0x nor a write could be anything, so its format must be named.
#include "traces/column_format.h"
#include "traces/core_traces.h"

namespace secnvm {
namespace {

struct Usimm final : ColumnFormat {
  Usimm()
      : ColumnFormat("gap op=R/W address:hex read_pc:hex",
                     {Addresses::physical, Level::below_caches}) {}

  [[nodiscard]] TraceOrigin origin() const override {
    TraceOrigin origin = ColumnFormat::origin();
    const std::string file = file_name();
    if (file.size() > 2 && starts_with(file, "MT")) {
      origin.recording = usimm_threads;
      origin.thread = file[2] >= '0' && file[2] <= '9' ? file[2] - '0' : 1;
    }
    return origin;
  }

  // Its own files have 0x, and a write that is a column short is USIMM's alone.
  [[nodiscard]] Fit fit() const override {
    return seen().prefix || seen().write ? Fit::likely : Fit::possible;
  }
};

const bool registered =
    trace_format.add<Usimm>("usimm", "USIMM's trace: the instructions before each read or write.");

}  // namespace
}  // namespace secnvm
