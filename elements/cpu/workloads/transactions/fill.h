// Writes a structure that was built in the heap's image out to memory, as fill batches.
//
// The last batch sets the heap's fill mark. Every other line is durable by then, so a crash leaves
// either a heap without the mark or a whole structure.
//
// Each line is stored and flushed once. That starts the warm-up, and counts as no operations.
#pragma once

#include "workloads/transactions/persistent_heap.h"

namespace secnvm {

class Fill {
 public:
  explicit Fill(bool wanted) : stage_(wanted ? Stage::waiting : Stage::finished) {}

  [[nodiscard]] bool waiting() const { return stage_ == Stage::waiting; }
  [[nodiscard]] bool finished() const { return stage_ == Stage::finished; }

  // Once the image holds the structure.
  void start(const HeapImage& image);
  void next(PersistentHeap& heap, Batch& batch);

  void serialize(Archive& archive) { archive(stage_, lines_, written_); }

 private:
  enum class Stage : uint8_t { waiting, writing, finished };

  Stage stage_;
  std::vector<uint64_t> lines_;
  size_t written_ = 0;
};

}  // namespace secnvm
