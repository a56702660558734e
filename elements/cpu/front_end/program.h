// What one core runs, a trace or the workload, and how far it has come. It counts what it has run.
#pragma once

#include <memory>

#include "front_end/statistics.h"
#include "kernel/random.h"
#include "traces/trace_group.h"

namespace secnvm {

// Of the first core of the group that the settings name.
CorePlace first_place(const Settings& settings);
// For the core's stores that come without their bytes.
Random made_up_data_of(const Settings& settings, CorePlace place);

class Program {
 public:
  Program(const Settings& settings, CorePlace place, TraceGroup& traces, Statistics& statistics);

  [[nodiscard]] bool between_batches() const { return index_ == batch_.operations.size(); }
  [[nodiscard]] bool next_batch_warms_up() const { return !ended_ && source_->warming_up(); }
  [[nodiscard]] bool filling() const { return source_->filling(); }
  // As core.operations counts them, from the start of the warm-up to the end of the latest batch.
  [[nodiscard]] uint64_t operations() const { return operations_; }
  // Of those, the ones that are still to do, if all in the batch are taken to be equally long.
  [[nodiscard]] uint64_t unfinished_operations() const {
    if (between_batches()) return 0;
    return operations_in_batch_ - operations_in_batch_ * index_ / batch_.operations.size();
  }
  // False at the end.
  bool fetch_batch(Time now);
  // Between batches: counts the last one, if it was a transaction, and only once.
  void count_transaction(Time now);

  [[nodiscard]] const Operation& operation() const { return batch_.operations[index_]; }
  // The operation's data or expected value, or null.
  [[nodiscard]] const uint8_t* bytes() const {
    const uint32_t at = operation().bytes_at;
    return at != Operation::no_bytes ? batch_.bytes.data() + at : nullptr;
  }
  // One that comes so many later, or the batch's last.
  [[nodiscard]] const Operation& operation_ahead(size_t steps) const {
    return batch_.operations[std::min(index_ + steps, batch_.operations.size() - 1)];
  }
  // For a load, a store, a flush or a fence.
  void count_operation() {
    const Role role = trace_ != nullptr ? trace_->role(index_) : Role::instruction;
    if (role == Role::instruction) statistics_.add(front_end_statistics::instructions);
    if (role != Role::rest_of_access) statistics_.add(count_of(operation().kind));
  }
  void count_instructions(uint64_t count) {
    statistics_.add(front_end_statistics::instructions, count);
  }
  void advance() { ++index_; }

  void serialize(Archive& archive) {
    archive(*source_, batch_, index_, ended_, began_, operations_, operations_in_batch_);
  }

 private:
  static Statistic count_of(Operation::Kind kind) {
    namespace counted = front_end_statistics;
    if (kind == Operation::Kind::load) return counted::loads;
    if (kind == Operation::Kind::store) return counted::stores;
    return kind == Operation::Kind::flush ? counted::flushes : counted::fences;
  }

  Statistics& statistics_;
  // One of these two is null, and the other is the source.
  Trace* trace_;
  std::unique_ptr<OperationSource> workload_;
  OperationSource* source_;
  Batch batch_;
  size_t index_ = 0;
  bool ended_ = false;
  Time began_{};  // The batch.
  uint64_t operations_ = 0;
  uint64_t operations_in_batch_ = 0;
};

}  // namespace secnvm
