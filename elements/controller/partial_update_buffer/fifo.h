// The circular FIFO in NVM (Thoth §IV-A). Its start and end are on-chip registers.
#pragma once

#include "kernel/durable_image.h"
#include "layout/layout.h"
#include "policies/section.h"

namespace secnvm::pub {

// The oldest block's place, and how many blocks were ever appended. Neither wraps. Journals rely on
// the first block's place being the size that the FIFO is meant to have.
inline const Register oldest_register = declare_registers(3, "PUB bounds");
inline const Register appended_register = oldest_register + 1;

inline const Share eviction_threshold{
    policy_section, "pub.threshold",
    "80%",          "0%",
    "100%",         "The PUB evicts its oldest block while it is fuller than this."};
inline const Flag prefilled{
    policy_section, "pub.prefilled", "true",
    "The PUB is meant to be at its threshold, as in Thoth: an automatic warm-up turns it over, and "
    "a recovery is billed for no fewer entries. An empty one flatters Thoth."};

class Fifo {
 public:
  Fifo(const Settings& settings, const Layout& layout, const DurableImage& image)
      : layout_(layout),
        // A full buffer must evict, whatever the threshold.
        threshold_(std::min(eviction_threshold(settings).of(layout.pub_blocks()),
                            layout.pub_blocks() - 1)),
        meant_size_(prefilled(settings) ? threshold_ : 0),
        appended_(image.read(appended_register)),
        oldest_(std::max(image.read(oldest_register), meant_size_)) {}

  [[nodiscard]] uint64_t size() const { return meant_size_ + appended_ - oldest_; }
  [[nodiscard]] uint64_t free_blocks() const { return layout_.pub_blocks() - size(); }
  [[nodiscard]] uint64_t threshold() const { return threshold_; }
  [[nodiscard]] uint64_t appended() const { return appended_; }
  // What a run has been too short to fill.
  [[nodiscard]] uint64_t missing_blocks() const {
    return meant_size_ - std::min(meant_size_, size());
  }

  // 0 is the oldest.
  [[nodiscard]] BlockNumber block_at(uint64_t age) const {
    return layout_.pub_block((oldest_ + age) % layout_.pub_blocks());
  }

  void append(const Block& packed, Commit& commit) {
    ensure(free_blocks() > 0, "the PUB is never overwritten");
    commit.write(block_at(size()), BlockKind::pub, packed);
    commit.set(appended_register, ++appended_);
  }

  void drop_oldest(Commit& commit) { commit.set(oldest_register, ++oldest_); }

  void serialize(Archive& archive) { archive(appended_, oldest_); }

 private:
  const Layout& layout_;
  const uint64_t threshold_;
  const uint64_t meant_size_;
  uint64_t appended_;
  uint64_t oldest_;
};

}  // namespace secnvm::pub
