// A core's own image of its heap, which notes every access to it as an operation.
#pragma once

#include "workloads/operation.h"
#include "workloads/transactions/heap_image.h"

namespace secnvm {

class PersistentHeap {
 public:
  // As for a HeapImage.
  PersistentHeap(const Plan& plan, uint64_t dense_bytes)
      : heap_(plan.heap), line_bytes_(heap_.block_bytes()), image_(plan, dense_bytes) {}

  // What is done to it directly is not noted.
  HeapImage& image() { return image_; }
  // Adds a store of the whole line that starts at `offset`, as the image has it, and a flush.
  void write_out(uint64_t offset, Batch& batch) const;

  void compute(uint64_t instructions) { batch_.compute(static_cast<uint32_t>(instructions)); }
  // The next access needs what earlier loads bring.
  void await_loads() { dependent_ = true; }

  uint64_t load(uint64_t offset);
  void load(uint64_t offset, uint64_t* words, size_t count);
  void store(uint64_t offset, const uint64_t* words, size_t count);
  // Flushes each line stored to since the last time, once, and fences. Those stores must have
  // come in ascending order.
  void persist();

  // Exchanges what was recorded for the empty batch.
  void take(Batch& batch);

  // Between batches, nothing else is left.
  void serialize(Archive& archive) { archive(image_); }

 private:
  void access(Operation::Kind kind, uint64_t offset, const uint64_t* words, size_t count);

  Heap heap_;
  Divisor line_bytes_;
  HeapImage image_;
  Batch batch_;
  Words accessed_;  // the batch's bytes, which are quicker to add as words
  std::vector<uint64_t> unflushed_;
  bool dependent_ = false;
};

}  // namespace secnvm
