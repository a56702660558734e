// A number for every block, zero until it is set. Its size follows the blocks that were set.
//
// Neighbours share a line of the computer's caches with their key, so a look-up is one miss, and a
// program that fills its pages pays little more than the numbers themselves.
#pragma once

#include <array>

#include "kernel/archive.h"
#include "kernel/huge_pages.h"
#include "kernel/types.h"

namespace secnvm {

template <class Value>
class SparseArray {
 public:
  [[nodiscard]] Value get(BlockNumber block) const {
    return groups_[place_of(key_of(block))].values[block.value % group_size];
  }

  // Valid until the next call.
  Value& operator[](BlockNumber block) {
    const uint64_t key = key_of(block);
    size_t place = place_of(key);
    if (groups_[place].key != key) {
      if (4 * ++used_ > 3 * groups_.size()) {
        grow();
        place = place_of(key);
      }
      groups_[place].key = key;
    }
    return groups_[place].values[block.value % group_size];
  }

  void preload(BlockNumber block) const { secnvm::preload(&groups_[home_of(key_of(block))]); }

  // Those whose number is not zero, in no particular order.
  template <class Visit>
  void for_each_block(Visit visit) const {
    for (const Group& group : groups_) {
      for (size_t index = 0; index < group_size; ++index) {
        if (group.values[index] != 0) visit(BlockNumber{(group.key - 1) * group_size + index});
      }
    }
  }

  void serialize(Archive& archive) { archive(shift_, used_, groups_); }

 private:
  static constexpr size_t group_size = (computer_line_bytes - sizeof(uint64_t)) / sizeof(Value);

  struct Group {
    uint64_t key = 0;  // Zero in an unused one.
    std::array<Value, group_size> values{};
  };

  static uint64_t key_of(BlockNumber block) { return block.value / group_size + 1; }
  [[nodiscard]] size_t home_of(uint64_t key) const { return scattered(key) >> shift_; }

  // Where the group is, or would go.
  [[nodiscard]] size_t place_of(uint64_t key) const {
    size_t place = home_of(key);
    while (groups_[place].key != key && groups_[place].key != 0) {
      place = (place + 1) & (groups_.size() - 1);
    }
    return place;
  }

  void grow() {
    --shift_;
    for (const Group& group : std::exchange(groups_, LargeVector<Group>(2 * groups_.size()))) {
      if (group.key != 0) groups_[place_of(group.key)] = group;
    }
  }

  unsigned shift_ = 64 - 1;
  size_t used_ = 0;
  LargeVector<Group> groups_ = LargeVector<Group>(2);
};

// Numbers blocks from 0, in the order in which they are first seen.
class BlockIndex {
 public:
  static constexpr uint32_t no_slot = UINT32_MAX;

  [[nodiscard]] bool empty() const { return count_ == 0; }
  [[nodiscard]] uint32_t find(BlockNumber block) const { return ordinals_.get(block) - 1; }

  uint32_t find_or_add(BlockNumber block) {
    uint32_t& ordinal = ordinals_[block];
    if (ordinal == 0) {
      ensure(count_ < no_slot, "a table holds fewer than 2^32 blocks");
      ordinal = ++count_;
    }
    return ordinal - 1;
  }

  void preload(BlockNumber block) const { ordinals_.preload(block); }

  // In no particular order.
  template <class Visit>
  void for_each_block(Visit visit) const {
    ordinals_.for_each_block(visit);
  }

  void serialize(Archive& archive) { archive(ordinals_, count_); }

 private:
  SparseArray<uint32_t> ordinals_;  // Each is its block's slot plus one.
  uint32_t count_ = 0;
};

}  // namespace secnvm
