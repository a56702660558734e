// The small eager tree over the metadata cache (Thoth §V-A, from Anubis). Its root vouches for
// the address and contents of every dirty tree node. Only the root is durable.
//
// A node's leaf follows from its address, not from its place in the cache, and a leaf is the XOR
// of its nodes' keyed hashes. So the root depends on the set of dirty nodes alone, and a stale
// entry in the shadow table never needs clearing.
#pragma once

#include <vector>

#include "crypto/keyed_hash.h"
#include "kernel/block.h"
#include "kernel/divisor.h"
#include "kernel/table.h"

namespace secnvm {

class SmallTree {
 public:
  static constexpr size_t arity = 8;

  // The fewest levels of hashes that give each of so many nodes a leaf.
  static unsigned levels_for(uint64_t nodes) {
    unsigned levels = 1;
    for (uint64_t leaves = arity; leaves < nodes; leaves *= arity) ++levels;
    return levels;
  }

  SmallTree(const Key& key, unsigned levels) : hash_(key), leaves_(1), words_(levels) {
    for (unsigned level = 0; level < levels; ++level) leaves_ = leaves_ * arity;
  }

  [[nodiscard]] unsigned levels() const { return words_.size(); }

  void put(BlockNumber node, const Block& contents) {
    const uint64_t digest = hash_({node.value}, contents.data(), contents.size());
    ++hashes_computed_;
    toggle(node, std::exchange(digests_[node], digest) ^ digest);
  }

  void remove(BlockNumber node) {
    toggle(node, digests_.at(node));
    digests_.erase(node);
  }

  // Zero while there is no node.
  uint64_t root() {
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

  [[nodiscard]] uint64_t hashes_computed() const { return hashes_computed_; }

  void serialize(Archive& archive) {
    archive(digests_, words_, stale_groups_, root_, hashes_computed_);
  }

 private:
  using Group = std::array<uint64_t, arity>;

  void toggle(BlockNumber node, uint64_t digest) {
    const uint64_t leaf = node.value % leaves_;
    words_[0][leaf / arity][leaf % arity] ^= digest;
    stale_groups_.push_back(leaf / arity);
  }

  KeyedHash hash_;
  Divisor leaves_;
  Table<BlockNumber, uint64_t> digests_;
  // For each level from the leaves up, its groups of siblings. An absent group is all zeros.
  std::vector<Table<uint64_t, Group>> words_;
  std::vector<uint64_t> stale_groups_;
  uint64_t root_ = 0;
  uint64_t hashes_computed_ = 0;
};

}  // namespace secnvm
