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
  static unsigned levels_for(uint64_t nodes);

  SmallTree(const Key& key, unsigned levels);

  [[nodiscard]] unsigned levels() const { return words_.size(); }

  void put(BlockNumber node, const Block& contents);
  void remove(BlockNumber node);
  // Zero while there is no node.
  uint64_t root();
  [[nodiscard]] uint64_t hashes_computed() const { return hashes_computed_; }

  void serialize(Archive& archive) {
    archive(digests_, words_, stale_groups_, root_, hashes_computed_);
  }

 private:
  using Group = std::array<uint64_t, arity>;

  void toggle(BlockNumber node, uint64_t digest);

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
