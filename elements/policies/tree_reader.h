// Reads counter blocks and nodes from a durable image, verified as a fill would verify them.
#pragma once

#include <unordered_map>

#include "policies/scheme.h"

namespace secnvm {

class TreeReader {
 public:
  struct Checked {
    Block contents;
    bool trusted = true;
  };

  // `on_chip` are trusted as they are. The arguments must outlive it, and not change once it reads.
  TreeReader(const Scheme& scheme, const DurableImage& image, const DirtyNodes& on_chip)
      : scheme_(scheme), image_(image), on_chip_(on_chip) {}

  const Checked& checked(BlockNumber block) {
    if (const auto known = checked_.find(block); known != checked_.end()) return known->second;
    if (const auto dirty = on_chip_.find(block); dirty != on_chip_.end()) {
      return checked_[block] = {dirty->second, true};
    }
    ++blocks_read_;
    return checked_[block] = checked_copy(block);
  }

  // Its copy in NVM, even if it is on chip.
  Checked checked_copy(BlockNumber block) {
    const BlockWrite copy = scheme_.unpacked(block, image_);
    if (!scheme_.tree) return {copy.contents, true};
    const std::optional<Slot> slot = scheme_.parent_in_nvm(block, image_);
    if (!slot) {
      const uint64_t root = image_.read(root_word_for(block, scheme_.layout));
      return {copy.contents, scheme_.tree->agrees(copy, root)};
    }
    const Checked& parent = checked(slot->block);
    if (!parent.trusted) return {copy.contents, false};
    return {copy.contents, scheme_.tree->agrees(copy, scheme_.tree->entry(*slot, parent.contents))};
  }

  // How many blocks checked() has taken from NVM.
  [[nodiscard]] uint64_t blocks_read() const { return blocks_read_; }

 private:
  const Scheme& scheme_;
  const DurableImage& image_;
  const DirtyNodes& on_chip_;
  std::unordered_map<BlockNumber, Checked> checked_;
  uint64_t blocks_read_ = 0;
};

}  // namespace secnvm
