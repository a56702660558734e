// Blocks of counters, with their formats and the values that they have when a run starts.
//
// Memory is sparse, so a block that was never changed is all zeros, on chip and in NVM. It stands
// for its initial counters: zeros or, with counters.age, seeded random ones. A counter that still
// has its initial value covers a block that was never written.
//
// To age them, one block is given uniformly random writes, and 512 of its states are kept. Each
// block starts as one of those, plus a random multiple of 128 below twice the age. With
// counters.age_spread, that one block starts again whenever a counter reaches the spread, and all
// blocks get the last multiple of 128 up to the age. Minors that overflow only above the spread, or
// above a few hundred as in sc32 and sc16, start far from doing so.
#pragma once

#include <memory>
#include <vector>

#include "layout/layout.h"
#include "policies/counters/counter_format.h"

namespace secnvm {

// A block's counters once one of them has grown.
struct Raise {
  Block counters;
  bool overflowed = false;  // Others changed too.
};

class Counters {
 public:
  // Null if the axis says "none".
  static std::unique_ptr<const Counters> make(const Settings& settings,
                                              const Axis<CounterFormat>& axis);
  Counters(const Settings& settings, std::unique_ptr<const CounterFormat> format);

  // Gives another format to the blocks before `end` that no earlier call has given one.
  void use_before(BlockNumber end, std::unique_ptr<const CounterFormat> format);

  // The one that it was made with; and a block's own. They differ only among a tree's nodes.
  [[nodiscard]] const CounterFormat& format() const { return *general_.format; }
  [[nodiscard]] const CounterFormat& format_of(BlockNumber block) const {
    return *packing_of(block).format;
  }

  // Of a format that has them.
  [[nodiscard]] Minors minors() const {
    const std::optional<Minors> fields = format().minors();
    return required(fields);
  }

  [[nodiscard]] bool aged() const { return age_ > 0; }
  // No counter starts below this.
  [[nodiscard]] uint64_t lowest_initial() const;
  [[nodiscard]] uint64_t initial(Slot slot) const;
  [[nodiscard]] uint64_t value(Slot slot, const Block& stored) const {
    return aged() && stored.is_zero() ? initial(slot)
                                      : format_of(slot.block).value(stored, slot.index);
  }
  // In a form that the format can change.
  [[nodiscard]] Block opened(BlockNumber block, const Block& stored) const;
  [[nodiscard]] Raise incremented(Slot slot, const Block& stored) const;
  // By how much they have grown, all together.
  [[nodiscard]] uint64_t growth(BlockNumber block, const Block& stored) const;

 private:
  struct Packing {
    std::unique_ptr<const CounterFormat> format;
    std::vector<Block> patterns;
  };

  // A block starts as one of the patterns, shifted.
  struct Age {
    const Block& pattern;
    uint64_t shift;
  };

  [[nodiscard]] Packing with_patterns(std::unique_ptr<const CounterFormat> format) const;
  [[nodiscard]] const Packing& packing_of(BlockNumber block) const {
    for (const auto& [end, packing] : lower_) {
      if (block < end) return packing;
    }
    return general_;
  }
  [[nodiscard]] Age age_of(BlockNumber block) const;

  size_t block_bytes_;
  uint64_t age_;
  uint64_t spread_;
  uint64_t seed_;
  Packing general_;
  std::vector<std::pair<BlockNumber, Packing>> lower_;
};

}  // namespace secnvm
