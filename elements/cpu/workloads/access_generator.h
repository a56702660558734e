// Plain 8-byte loads and stores, with no data structure behind them.
#pragma once

#include "workloads/chance.h"
#include "workloads/heap.h"
#include "workloads/workload.h"

namespace secnvm {

class AccessGenerator : public OperationSource {
 public:
  // Which of the heap's `words` the access numbered `index` goes to.
  using Pattern = uint64_t (*)(uint64_t index, uint64_t words, Random& random);

  AccessGenerator(const Settings& settings, uint64_t core, uint64_t cores, Pattern pattern);

  [[nodiscard]] bool warming_up() const override { return progress_.warming_up(); }
  bool next(Batch& batch) override;
  void serialize(Archive& archive) override { archive(random_, progress_); }

 private:
  void access(Batch& batch);

  Heap heap_;
  Pattern pattern_;
  WorkloadProgress progress_;
  Fraction store_share_;
  uint32_t gap_;
  bool flush_;

  Random random_;
};

}  // namespace secnvm
