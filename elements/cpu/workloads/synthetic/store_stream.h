// A program that is stores, and loads of cold data, among other instructions, at set rates and
// locality. One operation is a thousand instructions. It never flushes.
#pragma once

#include "kernel/random.h"
#include "workloads/heap.h"
#include "workloads/workload.h"

namespace secnvm {

// The heap outside the hot set.
struct ColdData {
  // The most that is used, if the footprint has room.
  uint64_t bytes = UINT64_MAX;
  // For each thousand instructions.
  Fraction loads{};
  // The accesses that go to a random line. The rest go to the next one.
  Fraction jumps{};
  // The loads that need the value of the load before them.
  Fraction dependent{};
};

struct StoreProfile {
  // For each thousand instructions.
  Fraction heap_stores;
  Fraction stack_stores;
  // The heap stores that go to the line of the one before.
  Fraction same_line;
  // Of the others, those that go to a line outside the hot set.
  Fraction cold;
  ColdData cold_data{};
  // As in a Batch.
  Fraction cycles_per_instruction{};
};

class StoreStream final : public OperationSource {
 public:
  StoreStream(const Settings& settings, uint64_t core, uint64_t cores,
              StoreProfile (*profile_for)(const Settings&));

  [[nodiscard]] bool warming_up() const override { return progress_.warming_up(); }
  bool next(Batch& batch) override;
  void serialize(Archive& archive) override {
    archive(random_, progress_, line_, hot_line_, next_cold_store_, next_cold_load_);
  }

 private:
  void add_load(Batch& batch);
  uint64_t draw_stack_offset();
  uint64_t draw_heap_offset();
  void move_to_another_line();
  uint64_t draw_cold_line(uint64_t& next);
  [[nodiscard]] uint64_t offset_of(uint64_t line) const {
    return stack_bytes_ + line * heap_.block_bytes();
  }

  StoreProfile profile_;
  uint64_t stack_bytes_;
  Heap heap_;
  uint64_t hot_lines_;
  uint64_t cold_lines_;
  Fraction sequential_;
  WorkloadProgress progress_;

  Random random_;
  // Lines are counted from the end of the stack: the hot set, and then the cold ones.
  uint64_t line_ = 0;
  uint64_t hot_line_ = 0;
  // These two count from the first cold line. They start apart, or loads would fetch for stores.
  uint64_t next_cold_store_ = 0;
  uint64_t next_cold_load_ = cold_lines_ / 2;
};

}  // namespace secnvm
