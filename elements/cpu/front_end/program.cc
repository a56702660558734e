#include "front_end/program.h"

#include "workloads/workload.h"

namespace secnvm {

CorePlace first_place(const Settings& settings) {
  const uint64_t cores = core_count(settings);
  const uint64_t groups = core_groups(settings);
  if (cores % groups != 0) {
    core_groups.refuse(settings, "must divide cores = " + std::to_string(cores));
  }
  if (placement_group(settings) >= groups) {
    placement_group.refuse(settings, "must be below core_groups = " + std::to_string(groups));
  }
  return {placement_group(settings) * (cores / groups), cores, groups};
}

Random made_up_data_of(const Settings& settings, CorePlace place) {
  return Random(seed(settings), ~place.core);
}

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
  const bool fills = filling();
  const uint64_t before = statistics_[operations_begun];
  ended_ = ended_ || !source_->next(batch_);
  // A workload that keeps its own count is taken to give one at a time.
  if (!ended_ && !fills && trace_ == nullptr && statistics_[operations_begun] == before) {
    statistics_.add(operations_begun);
  }
  operations_in_batch_ = statistics_[operations_begun] - before;
  operations_ += operations_in_batch_;
  return !ended_;
}

void Program::count_transaction(Time now) {
  if (!std::exchange(batch_.transaction, false)) return;
  statistics_.add(front_end_statistics::transactions);
  statistics_.add(front_end_statistics::transaction_time, now - began_);
  statistics_.record(front_end_statistics::transaction_latencies, now - began_);
}

}  // namespace secnvm
