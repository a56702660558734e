#include "front_end/program.h"

#include "workloads/workload.h"

namespace secnvm {

Program::Program(const Settings& settings, CorePlace place, TraceGroup& traces)
    : trace_(traces.of(place)),
      workload_(trace_ != nullptr ? nullptr : make_workload(settings, place.core, place.cores)),
      source_(trace_ != nullptr ? trace_ : workload_.get()) {}

bool Program::fetch_batch() {
  batch_.operations.clear();
  batch_.bytes.clear();
  batch_.transaction = false;
  index_ = 0;
  ended_ = ended_ || !source_->next(batch_);
  return !ended_;
}

}  // namespace secnvm
