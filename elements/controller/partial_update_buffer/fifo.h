// The circular FIFO in NVM (Thoth §IV-A). Its start and end are on-chip registers.
//
// Thoth measures with the buffer already at its eviction threshold (§V-A). So it starts with that
// many placeholders: empty blocks, whose eviction costs a read and nothing else.
#pragma once

#include "kernel/durable_image.h"
#include "layout/layout.h"

namespace secnvm::pub {

class Fifo {
 public:
  Fifo(const Settings& settings, const Layout& layout);

  void load(const DurableImage& image);

  [[nodiscard]] uint64_t size() const { return placeholders_ + appended_ - evicted_; }
  [[nodiscard]] uint64_t free_blocks() const { return layout_.pub_blocks() - size(); }
  [[nodiscard]] uint64_t threshold() const { return threshold_; }
  [[nodiscard]] uint64_t appended() const { return appended_; }
  [[nodiscard]] uint64_t evicted() const { return evicted_; }
  [[nodiscard]] uint64_t placeholders_left() const {
    return placeholders_ - std::min(placeholders_, evicted_);
  }

  // 0 is the oldest.
  [[nodiscard]] BlockNumber block_at(uint64_t age) const {
    return layout_.pub_block((evicted_ + age) % layout_.pub_blocks());
  }

  void append(const Block& packed, Commit& commit);
  void drop_oldest(Commit& commit);

  void serialize(Archive& archive) { archive(appended_, evicted_); }

 private:
  const Layout& layout_;
  const uint64_t threshold_;
  const uint64_t placeholders_;
  uint64_t appended_ = 0;
  uint64_t evicted_ = 0;
};

}  // namespace secnvm::pub
