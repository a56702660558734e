// A core's own image of its heap, which notes every access to it as an operation.
#pragma once

#include "kernel/sparse_blocks.h"
#include "workloads/heap.h"
#include "workloads/operation.h"
#include "workloads/transactions/undo_log.h"

namespace secnvm {

class PersistentHeap {
 public:
  explicit PersistentHeap(const Heap& heap) : heap_(heap), image_(heap.block_bytes()) {}

  void compute(uint64_t instructions) { batch_.compute(static_cast<uint32_t>(instructions)); }
  // The next access needs what earlier loads bring.
  void await_loads() { dependent_ = true; }

  void load(uint64_t offset, uint64_t* words, size_t count);
  void store(uint64_t offset, const uint64_t* words, size_t count);
  // Flushes each line stored to since the last time, once, and fences. Those stores must have
  // come in ascending order.
  void persist();

  // Exchanges what was recorded for the empty batch.
  void take(Batch& batch) { std::swap(batch, batch_); }

  // Between batches, nothing else is left.
  void serialize(Archive& archive) { archive(image_); }

 private:
  void access(Operation::Kind kind, uint64_t offset, const uint8_t* bytes, size_t size);

  Heap heap_;
  SparseBlocks image_;
  Batch batch_;
  std::vector<uint64_t> unflushed_;
  bool dependent_ = false;
};

}  // namespace secnvm
