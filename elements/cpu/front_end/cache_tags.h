// Which lines one set-associative cache holds. It replaces the least recently used.
#pragma once

#include <algorithm>
#include <optional>

#include "front_end/line_table.h"
#include "kernel/divisor.h"

namespace secnvm {

class CacheTags {
 public:
  CacheTags(size_t sets, size_t ways) : sets_(sets), ways_(ways), tags_(sets * ways, empty) {}

  [[nodiscard]] bool holds(BlockNumber block, LineId line) const {
    const LineId* set = &tags_[start_of(block)];
    return std::find(set, set + ways_, line) != set + ways_;
  }

  // The line that a new one would push out of the block's set.
  [[nodiscard]] std::optional<LineId> victim_for(BlockNumber block) const {
    return if_present(tags_[start_of(block) + ways_ - 1]);
  }

  // Makes the line the most recently used, bringing it in if need be. Gives the line pushed out.
  std::optional<LineId> use(BlockNumber block, LineId line) {
    LineId* set = &tags_[start_of(block)];
    LineId carried = line;
    for (size_t way = 0; way < ways_; ++way) {
      std::swap(carried, set[way]);
      if (carried == line) return std::nullopt;
    }
    return if_present(carried);
  }

  void remove(BlockNumber block, LineId line) {
    LineId* set = &tags_[start_of(block)];
    std::fill(std::remove(set, set + ways_, line), set + ways_, empty);
  }

  // The block's set.
  void preload(BlockNumber block) const { secnvm::preload(&tags_[start_of(block)]); }

  void serialize(Archive& archive) { archive(tags_); }

 private:
  static constexpr LineId empty = LineTable::no_line;

  static std::optional<LineId> if_present(LineId tag) {
    return tag != empty ? std::optional(tag) : std::nullopt;
  }
  [[nodiscard]] size_t start_of(BlockNumber block) const { return block.value % sets_ * ways_; }

  Divisor sets_;
  size_t ways_;
  // Each set runs from the most recently used to the least, and then its empty ways.
  LargeVector<LineId> tags_;
};

}  // namespace secnvm
