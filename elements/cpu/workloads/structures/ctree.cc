// A crit-bit tree: each branch tests the highest bit in which the keys below it differ.
#include "workloads/structures/map.h"

namespace secnvm::structures::ctree {
namespace {

// A leaf's fields, and a branch's.
constexpr uint64_t key_at = 0;
constexpr uint64_t payload_at = 8;
constexpr uint64_t bit_at = 0;
constexpr uint64_t child_at(uint64_t side) { return 8 + side * word_bytes; }
constexpr uint64_t node_bytes = 32;

// Added to a pointer that leads to a branch.
constexpr uint64_t branch_mark = 1;
bool is_branch(uint64_t pointer) { return (pointer & branch_mark) != 0; }

uint64_t side_of(uint64_t key, uint64_t bit) { return key >> bit & 1; }
uint64_t critical_bit(uint64_t one, uint64_t other) { return 63 - __builtin_clzll(one ^ other); }

struct Place {
  uint64_t link = index_root;  // the word that holds the pointer
  uint64_t pointer = 0;
  uint64_t parent_link = 0;  // the rest is null at the root
  uint64_t parent = 0;
  uint64_t side = 0;
};

// Follows the key to a leaf, or to the first branch that tests a bit below `lowest_bit`.
Place descend(Transaction& transaction, uint64_t key, uint64_t lowest_bit = 0) {
  Place place;
  place.pointer = transaction.read(index_root);
  while (is_branch(place.pointer)) {
    const uint64_t branch = place.pointer - branch_mark;
    const uint64_t bit = transaction.follow(branch, bit_at);
    if (bit < lowest_bit) break;
    const uint64_t side = side_of(key, bit);
    place = {branch + child_at(side), transaction.follow(branch, child_at(side)), place.link,
             branch, side};
  }
  return place;
}

// Gives one of the keys below the pointer.
uint64_t audit_subtree(IndexAudit& audit, uint64_t pointer, uint64_t parent_bit) {
  RecoveredHeap& heap = audit.heap;
  const uint64_t node = pointer & ~branch_mark;
  audit.nodes.claim(node);
  if (!is_branch(pointer)) {
    return audit.entries.emplace_back(heap.word(node + key_at), heap.word(node + payload_at)).first;
  }
  const uint64_t bit = heap.word(node + bit_at);
  heap.require(bit < parent_bit, "a branch tests no lower bit than its parent", node);
  const uint64_t low = audit_subtree(audit, heap.word(node + child_at(0)), bit);
  const uint64_t high = audit_subtree(audit, heap.word(node + child_at(1)), bit);
  heap.require(low < high && critical_bit(low, high) == bit,
               "a branch does not test the critical bit of its keys", node);
  return low;
}

class CritBitTree : public Index {
 public:
  static constexpr IndexShape shape{node_bytes, [](uint64_t keys) { return 2 * keys; }};

  using Index::Index;

  void insert(Transaction& transaction, uint64_t key, uint64_t payload) const override {
    const uint64_t nearest = descend(transaction, key).pointer;
    const uint64_t leaf = nodes().allocate(transaction);
    transaction.write(leaf, {key, payload});
    if (nearest == 0) {
      transaction.write(index_root, leaf);
      return;
    }
    const uint64_t bit = critical_bit(key, transaction.follow(nearest, key_at));
    const Place place = descend(transaction, key, bit);
    const uint64_t branch = nodes().allocate(transaction);
    transaction.write(branch + bit_at, bit);
    transaction.write(branch + child_at(side_of(key, bit)), leaf);
    transaction.write(branch + child_at(1 - side_of(key, bit)), place.pointer);
    transaction.write(place.link, branch + branch_mark);
  }

  uint64_t find(Transaction& transaction, uint64_t key) const override {
    return payload_of(transaction, descend(transaction, key).pointer, key);
  }

  uint64_t erase(Transaction& transaction, uint64_t key) const override {
    const Place place = descend(transaction, key);
    const uint64_t payload = payload_of(transaction, place.pointer, key);
    if (place.parent == 0) {
      transaction.write(index_root, 0);
    } else {
      transaction.write(place.parent_link,
                        transaction.follow(place.parent, child_at(1 - place.side)));
      nodes().release(transaction, place.parent);
    }
    nodes().release(transaction, place.pointer);
    return payload;
  }

  uint64_t toward(Transaction& transaction, uint64_t node, uint64_t key) const override {
    if (!is_branch(node)) return 0;
    const uint64_t branch = node - branch_mark;
    return transaction.follow(branch, child_at(side_of(key, transaction.follow(branch, bit_at))));
  }

  void audit(IndexAudit& audit) const override {
    if (const uint64_t root = audit.heap.word(index_root); root != 0)
      audit_subtree(audit, root, 64);
  }

 private:
  static uint64_t payload_of(Transaction& transaction, uint64_t leaf, uint64_t key) {
    ensure(transaction.follow(leaf, key_at) == key, "a stored key is found");
    return transaction.follow(leaf, payload_at);
  }
};

const bool registered = workload.add<MapWorkload<CritBitTree>>(
    "ctree", "A crit-bit tree under transactions. A stand-in for WHISPER's program.");

}  // namespace
}  // namespace secnvm::structures::ctree
