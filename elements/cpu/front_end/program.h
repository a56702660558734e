// What one core runs, a trace or the workload, and how far it has come.
#pragma once

#include <memory>

#include "traces/trace_group.h"

namespace secnvm {

class Program {
 public:
  Program(const Settings& settings, CorePlace place, TraceGroup& traces);

  [[nodiscard]] bool between_batches() const { return index_ == batch_.operations.size(); }
  [[nodiscard]] bool next_batch_warms_up() const { return !ended_ && source_->warming_up(); }
  // False at the end.
  bool fetch_batch();
  [[nodiscard]] bool in_transaction() const { return batch_.transaction; }

  [[nodiscard]] const Operation& operation() const { return batch_.operations[index_]; }
  [[nodiscard]] Role role() const {
    return trace_ != nullptr ? trace_->role(index_) : Role::instruction;
  }
  // The operation's data or expected value, or null.
  [[nodiscard]] const uint8_t* bytes() const {
    const uint32_t at = operation().bytes_at;
    return at != Operation::no_bytes ? batch_.bytes.data() + at : nullptr;
  }
  // One that comes so many later, or the batch's last.
  [[nodiscard]] const Operation& operation_ahead(size_t steps) const {
    return batch_.operations[std::min(index_ + steps, batch_.operations.size() - 1)];
  }
  void advance() { ++index_; }

  void serialize(Archive& archive) { archive(*source_, batch_, index_, ended_); }

 private:
  // One of these two is null, and the other is the source.
  Trace* trace_;
  std::unique_ptr<OperationSource> workload_;
  OperationSource* source_;
  Batch batch_;
  size_t index_ = 0;
  bool ended_ = false;
};

}  // namespace secnvm
