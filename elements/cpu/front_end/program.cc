#include "front_end/program.h"

#include "workloads/workload.h"

namespace secnvm {

Program::Program(const Settings& settings, CorePlace place, TraceGroup& traces,
                 Statistics& statistics)
    : statistics_(statistics),
      trace_(traces.of(place)),
      workload_(trace_ != nullptr ? nullptr : make_workload(settings, place.core, place.cores)),
      source_(trace_ != nullptr ? trace_ : workload_.get()) {}

bool Program::fetch_batch(Time now) {
  batch_.operations.clear();
  batch_.bytes.clear();
  began_ = now;
  index_ = 0;
  ended_ = ended_ || !source_->next(batch_);
  return !ended_;
}

void Program::count_transaction(Time now) {
  if (!std::exchange(batch_.transaction, false)) return;
  statistics_.add(front_end_statistics::transactions);
  statistics_.add(front_end_statistics::transaction_time, now - began_);
}

}  // namespace secnvm
