// The bytes of one core's heap, by offset. All are zero until they are written.
//
// Most structures fill their heap from its start. That part is an array that grows, where a word
// is found without a search. The rest is written here and there, and is kept line by line.
#pragma once

#include "kernel/divisor.h"
#include "kernel/sparse_blocks.h"
#include "workloads/transactions/plan.h"

namespace secnvm {

class HeapImage {
 public:
  // The first `dense_bytes` of the heap are those that fill from the start.
  HeapImage(const Plan& plan, uint64_t dense_bytes)
      : line_bytes_(plan.heap.block_bytes()),
        payload_words_(plan.payload_bytes / word_bytes),
        dense_bytes_(dense_bytes / page_bytes * page_bytes),
        scattered_(line_bytes_) {}
  HeapImage(const HeapImage&) = delete;
  HeapImage& operator=(const HeapImage&) = delete;

  // Both give the bytes from there to the end of the line.
  [[nodiscard, gnu::always_inline]] const uint8_t* find(uint64_t offset) const {
    if (offset / page_bytes < page_starts_.size()) {
      return page_starts_[offset / page_bytes] + offset % page_bytes;
    }
    return find_beyond_pages(offset);
  }
  uint8_t* touch(uint64_t offset) {
    if (offset / page_bytes < page_starts_.size()) {
      return page_starts_[offset / page_bytes] + offset % page_bytes;
    }
    return touch_beyond_pages(offset);
  }

  [[nodiscard, gnu::always_inline]] uint64_t word(uint64_t offset) const {
    uint64_t value = 0;
    std::memcpy(&value, find(offset), word_bytes);
    return value;
  }
  void set_word(uint64_t offset, uint64_t value) { std::memcpy(touch(offset), &value, word_bytes); }
  void set_words(uint64_t offset, const Words& words);
  void preload(uint64_t offset, uint64_t bytes) const {
    if (offset / page_bytes >= page_starts_.size()) return;
    secnvm::preload(find(offset), std::min(bytes, page_bytes - offset % page_bytes));
  }

  // The offsets of the lines that are not all zeros, in ascending order.
  [[nodiscard]] std::vector<uint64_t> lines_in_use() const;

  void serialize(Archive& archive);

 private:
  static constexpr uint64_t page_bytes = 4096;

  [[nodiscard]] const uint8_t* find_beyond_pages(uint64_t offset) const;
  uint8_t* touch_beyond_pages(uint64_t offset);

  Divisor line_bytes_;
  uint64_t payload_words_;
  uint64_t dense_bytes_;
  BlockPool pages_{page_bytes};
  std::vector<uint8_t*> page_starts_;  // quicker than asking the pool
  SparseBlocks scattered_;
};

}  // namespace secnvm
