// Room for the bytes of blocks, which are numbered as they are added and never move.
#pragma once

#include <vector>

#include "kernel/archive.h"
#include "kernel/huge_pages.h"

namespace secnvm {

class BlockPool {
 public:
  explicit BlockPool(size_t bytes_each) : block_bytes_(bytes_each) {}

  [[nodiscard]] size_t block_bytes() const { return block_bytes_; }
  [[nodiscard]] size_t size() const { return size_; }

  // Adds a block of zeros, and gives its slot.
  size_t add() {
    if (chunk_of(size_) == chunks_.size()) chunks_.emplace_back();
    reserve_last_chunk();
    chunks_.back().resize(chunks_.back().size() + block_bytes_);
    return size_++;
  }

  uint8_t* operator[](size_t slot) { return &chunks_[chunk_of(slot)][offset_of(slot)]; }
  const uint8_t* operator[](size_t slot) const { return &chunks_[chunk_of(slot)][offset_of(slot)]; }

  void serialize(Archive& archive) {
    archive(size_, chunks_);
    if (!chunks_.empty()) reserve_last_chunk();
  }

 private:
  // In blocks. Each later chunk is twice the one before.
  static constexpr size_t first_chunk = 64;

  static unsigned chunk_of(size_t slot) { return 63 - __builtin_clzll(slot / first_chunk + 1); }
  [[nodiscard]] size_t offset_of(size_t slot) const {
    return (slot + first_chunk - (first_chunk << chunk_of(slot))) * block_bytes_;
  }

  // Only what is used of it costs real memory.
  void reserve_last_chunk() {
    chunks_.back().reserve((first_chunk << (chunks_.size() - 1)) * block_bytes_);
  }

  size_t block_bytes_;
  size_t size_ = 0;
  std::vector<LargeVector<uint8_t>> chunks_;
};

}  // namespace secnvm
