#include "policies/recovery_aid/small_tree.h"

namespace secnvm {

unsigned SmallTree::levels_for(uint64_t nodes) {
  unsigned levels = 1;
  for (uint64_t leaves = arity; leaves < nodes; leaves *= arity) ++levels;
  return levels;
}

SmallTree::SmallTree(const Key& key, unsigned levels) : hash_(key), leaves_(1), words_(levels) {
  for (unsigned level = 0; level < levels; ++level) leaves_ = leaves_ * arity;
}

void SmallTree::put(BlockNumber node, const Block& contents) {
  const uint64_t digest = hash_({node.value}, contents.data(), contents.size());
  ++hashes_computed_;
  toggle(node, std::exchange(digests_[node], digest) ^ digest);
}

void SmallTree::remove(BlockNumber node) {
  toggle(node, digests_.at(node));
  digests_.erase(node);
}

void SmallTree::toggle(BlockNumber node, uint64_t digest) {
  const uint64_t leaf = node.value % leaves_;
  words_[0][leaf / arity][leaf % arity] ^= digest;
  stale_groups_.push_back(leaf / arity);
}

uint64_t SmallTree::root() {
  std::sort(stale_groups_.begin(), stale_groups_.end());
  for (unsigned level = 0; level < levels(); ++level) {
    stale_groups_.erase(std::unique(stale_groups_.begin(), stale_groups_.end()),
                        stale_groups_.end());
    for (uint64_t& index : stale_groups_) {
      const Group& group = words_[level].at(index);
      const auto* bytes = reinterpret_cast<const uint8_t*>(group.data());
      const uint64_t digest = group == Group{} ? 0 : hash_({level, index}, bytes, sizeof group);
      ++hashes_computed_;
      (level + 1 == levels() ? root_ : words_[level + 1][index / arity][index % arity]) = digest;
      index /= arity;
    }
  }
  stale_groups_.clear();
  return root_;
}

}  // namespace secnvm
