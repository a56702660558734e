#include "workloads/workload.h"

namespace secnvm {

std::unique_ptr<OperationSource> make_workload(const Settings& settings, uint64_t core,
                                               uint64_t cores) {
  return workload.make(settings)->source(settings, core, cores);
}

}  // namespace secnvm
