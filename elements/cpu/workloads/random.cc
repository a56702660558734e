// Accesses spread evenly over the heap: the least locality that a workload can have.
#include "workloads/access_generator.h"

namespace secnvm {
namespace {

uint64_t any_word(uint64_t /*index*/, uint64_t words, Random& random) {
  return random.below(words);
}

const bool registered = workload.add<WorkloadOf<AccessGenerator, any_word>>(
    "random", "8-byte loads and stores at uniformly random addresses.");

}  // namespace
}  // namespace secnvm
