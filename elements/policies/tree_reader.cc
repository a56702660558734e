#include "policies/tree_reader.h"

namespace secnvm {

const TreeReader::Checked& TreeReader::checked(BlockNumber block) {
  if (const auto known = checked_.find(block); known != checked_.end()) return known->second;
  if (const auto dirty = on_chip_.find(block); dirty != on_chip_.end()) {
    return checked_[block] = {dirty->second, true};
  }
  ++blocks_read_;
  return checked_[block] = checked_copy(block);
}

TreeReader::Checked TreeReader::checked_copy(BlockNumber block) {
  const BlockWrite copy = scheme_.unpacked(block, image_);
  if (!scheme_.tree) return {copy.contents, true};
  const std::optional<Slot> slot = scheme_.parent_in_nvm(block, image_);
  if (!slot) {
    const uint64_t root = image_.read(root_word_for(block, scheme_.layout));
    return {copy.contents, scheme_.tree->agrees(copy, root)};
  }
  const Checked& parent = checked(slot->block);
  return {copy.contents, parent.trusted && scheme_.tree->agrees(
                                               copy, scheme_.tree->entry(*slot, parent.contents))};
}

}  // namespace secnvm
