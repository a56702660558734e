// Accesses that walk the heap in order, and start again at its end.
#include "workloads/access_generator.h"

namespace secnvm {
namespace {

uint64_t next_word(uint64_t index, uint64_t words, Random& /*random*/) { return index % words; }

const bool registered = workload.add<WorkloadOf<AccessGenerator, next_word>>(
    "stream", "8-byte loads and stores at consecutive addresses.");

}  // namespace
}  // namespace secnvm
