// The circular FIFO in NVM (Thoth §IV-A). Its start and end are on-chip registers.
//
// Thoth measures with the buffer already at its eviction threshold (§V-A). So it starts with that
// many placeholders: empty blocks, whose eviction costs a read and nothing else.
#pragma once

#include "kernel/durable_image.h"
#include "layout/layout.h"
#include "policies/section.h"

namespace secnvm::pub {

// Both count from the start of time, so that they never wrap.
inline const Register evicted_register = declare_registers(3, "PUB bounds");
inline const Register appended_register = evicted_register + 1;

inline const Share eviction_threshold{
    policy_section, "pub.threshold",
    "80%",          "0%",
    "100%",         "The PUB evicts its oldest block while it is fuller than this."};
inline const Flag prefilled{policy_section, "pub.prefilled", "true",
                            "Start the PUB at its threshold. An empty one flatters Thoth."};

class Fifo {
 public:
  Fifo(const Settings& settings, const Layout& layout, const DurableImage& image)
      : layout_(layout),
        // A full buffer must evict, whatever the threshold.
        threshold_(std::min(eviction_threshold(settings).of(layout.pub_blocks()),
                            layout.pub_blocks() - 1)),
        placeholders_(prefilled(settings) ? threshold_ : 0),
        appended_(image.read(appended_register)),
        evicted_(image.read(evicted_register)) {}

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

  void append(const Block& packed, Commit& commit) {
    ensure(free_blocks() > 0, "the PUB is never overwritten");
    commit.write(block_at(size()), BlockKind::pub, packed);
    commit.set(appended_register, ++appended_);
  }

  void drop_oldest(Commit& commit) { commit.set(evicted_register, ++evicted_); }

  void serialize(Archive& archive) { archive(appended_, evicted_); }

 private:
  const Layout& layout_;
  const uint64_t threshold_;
  const uint64_t placeholders_;
  uint64_t appended_;
  uint64_t evicted_;
};

}  // namespace secnvm::pub
