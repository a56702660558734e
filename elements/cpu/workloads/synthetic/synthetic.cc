// A stream of stores whose rate and locality are keys.
#include "workloads/synthetic/store_stream.h"

namespace secnvm {
namespace {

const Number heap_stores{workload_section,
                         "workload.heap_stores",
                         "32.6",
                         "0",
                         "500",
                         "For synthetic: stores to the heap for each thousand instructions."};
const Number stack_stores{workload_section,
                          "workload.stack_stores",
                          "0",
                          "0",
                          "500",
                          "For synthetic: stores to the stack for each thousand instructions."};
const Share same_line_share{
    workload_section,
    "workload.same_line_share",
    "60%",
    "0%",
    "100%",
    "For synthetic: the heap stores that go to the line of the one before."};
const Share cold_share{workload_section,
                       "workload.cold_share",
                       "0%",
                       "0%",
                       "100%",
                       "For synthetic: of the other heap stores, those that stream through the "
                       "footprint, outside the hot set."};

StoreProfile chosen_profile(const Settings& settings) {
  return {heap_stores(settings), stack_stores(settings), same_line_share(settings),
          cold_share(settings)};
}

const bool registered = workload.add<WorkloadOf<StoreStream, chosen_profile>>(
    "synthetic", "Stores at a set rate and locality, with no flushes.");

}  // namespace
}  // namespace secnvm
