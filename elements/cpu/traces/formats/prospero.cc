// The text trace that SST's Prospero reads and Ariel writes. That it is decimal is what tells its
// lines from USIMM's.
//
// A line is: cycle R|W address length.
#include "traces/column_format.h"

namespace secnvm {
namespace {

struct Prospero final : ColumnFormat {
  Prospero()
      : ColumnFormat("time:decimal op=R/W address:decimal size:decimal",
                     {Addresses::virtual_pages, Level::above_caches, 0, 0, traced_core_hertz}) {}
};

const bool registered =
    trace_format.add<Prospero>("prospero", "The text trace of SST's Prospero and Ariel.");

}  // namespace
}  // namespace secnvm
