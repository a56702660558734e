// A program that is nothing but stores among other instructions, at a set rate and locality. One
// operation is a thousand instructions. It never flushes: it is for the persistency models.
#pragma once

#include "kernel/random.h"
#include "workloads/heap.h"
#include "workloads/workload.h"

namespace secnvm {

struct StoreProfile {
  // For each thousand instructions.
  Fraction heap_stores;
  Fraction stack_stores;
  // The heap stores that go to the line of the one before.
  Fraction same_line;
  // Of the others, those that go to a line outside the hot set.
  Fraction cold;
};

class StoreStream final : public OperationSource {
 public:
  StoreStream(const Settings& settings, uint64_t core, uint64_t cores,
              StoreProfile (*profile_for)(const Settings&));

  [[nodiscard]] bool warming_up() const override { return progress_.warming_up(); }
  bool next(Batch& batch) override;
  void serialize(Archive& archive) override {
    archive(random_, progress_, line_, hot_line_, cold_lines_used_);
  }

 private:
  uint64_t draw_stack_offset();
  uint64_t draw_heap_offset();
  void move_to_another_line();

  StoreProfile profile_;
  uint64_t stack_bytes_;
  Heap heap_;
  uint64_t hot_lines_;
  Fraction sequential_;
  WorkloadProgress progress_;

  Random random_;
  // Lines are counted from the end of the stack: the hot set, and then the cold ones.
  uint64_t line_ = 0;
  uint64_t hot_line_ = 0;
  uint64_t cold_lines_used_ = 0;
};

}  // namespace secnvm
