// A B-tree of order 8. It splits full nodes and refills lean ones on the way down, so that one
// pass is enough.
#include "workloads/structures/map.h"

namespace secnvm::structures::btree {
namespace {

constexpr uint64_t fewest_keys = 3;
constexpr uint64_t most_keys = 2 * fewest_keys + 1;

// A node's fields: the count and the keys fill its first 64 bytes. A leaf's first child is null.
constexpr uint64_t count_at = 0;
constexpr uint64_t key_at(uint64_t index) { return 8 + index * word_bytes; }
constexpr uint64_t child_at(uint64_t index) { return 64 + index * word_bytes; }
constexpr uint64_t payload_at(uint64_t index) { return 128 + index * word_bytes; }
constexpr uint64_t node_bytes = 192;

struct Entry {
  uint64_t key;
  uint64_t payload;
};

// The tree, as one transaction sees it.
class Editor {
 public:
  Editor(Transaction& transaction, const Pool& nodes) : transaction_(transaction), nodes_(nodes) {}

  uint64_t find(uint64_t key) {
    for (uint64_t node = transaction_.read(index_root);;) {
      const auto [index, found] = search(node, key);
      if (found) return transaction_.follow(node, payload_at(index));
      node = child(node, index);
    }
  }

  void insert(Entry added) {
    uint64_t node = transaction_.read(index_root);
    if (node == 0 || count(node) == most_keys) {
      node = new_node(node);
      transaction_.write(index_root, node);
    }
    while (!is_leaf(node)) {
      uint64_t index = search(node, added.key).index;
      if (count(child(node, index)) == most_keys && split(node, index) < added.key) ++index;
      node = child(node, index);
    }
    const uint64_t index = search(node, added.key).index;
    add(node, index, added, index, 0);
  }

  uint64_t erase(uint64_t key) {
    const uint64_t root = transaction_.read(index_root);
    const uint64_t payload = erase_below(root, key);
    if (count(root) == 0) {
      transaction_.write(index_root, child(root, 0));
      nodes_.release(transaction_, root);
    }
    return payload;
  }

 private:
  struct Position {
    uint64_t index;  // of the first key that is not smaller
    bool found;
  };

  Position search(uint64_t node, uint64_t key) {
    ensure(node != 0, "a stored key is found");
    const uint64_t keys = count(node);
    for (uint64_t index = 0; index < keys; ++index) {
      const uint64_t here = transaction_.follow(node, key_at(index));
      if (here >= key) return {index, here == key};
    }
    return {keys, false};
  }

  // The node is the root, or can spare a key.
  uint64_t erase_below(uint64_t node, uint64_t key) {
    const auto [index, found] = search(node, key);
    if (is_leaf(node)) {
      ensure(found, "a stored key is found");
      return remove(node, index, index).payload;
    }
    if (!found) return erase_below(refilled_child(node, index), key);
    // The entry gives way to its neighbour in key order, from a side that can spare one.
    for (const uint64_t side : {index, index + 1}) {
      if (count(child(node, side)) == fewest_keys) continue;
      const uint64_t payload = entry(node, index).payload;
      set_entry(node, index, take_extreme(child(node, side), side == index));
      return payload;
    }
    return erase_below(merge(node, index), key);
  }

  Entry take_extreme(uint64_t node, bool largest) {
    while (!is_leaf(node)) node = refilled_child(node, largest ? count(node) : 0);
    const uint64_t index = largest ? count(node) - 1 : 0;
    return remove(node, index, index);
  }

  // Gives the node that now covers that child's keys, and can spare one.
  uint64_t refilled_child(uint64_t parent, uint64_t index) {
    const uint64_t node = child(parent, index);
    if (count(node) > fewest_keys) return node;
    if (index > 0) {
      const uint64_t before = child(parent, index - 1);
      if (const uint64_t keys = count(before); keys > fewest_keys) {
        add(node, 0, entry(parent, index - 1), 0, subtree(before, keys));
        set_entry(parent, index - 1, remove(before, keys - 1, keys));
        return node;
      }
    }
    if (index == count(parent)) return merge(parent, index - 1);
    const uint64_t after = child(parent, index + 1);
    if (count(after) == fewest_keys) return merge(parent, index);
    add(node, fewest_keys, entry(parent, index), fewest_keys + 1, child(after, 0));
    set_entry(parent, index, remove(after, 0, 0));
    return node;
  }

  // Halves a full child, and gives the key that moves up.
  uint64_t split(uint64_t parent, uint64_t index) {
    const uint64_t full = child(parent, index);
    const uint64_t upper = new_node(subtree(full, fewest_keys + 1));
    append_half(upper, full, fewest_keys + 1);
    const Entry middle = entry(full, fewest_keys);
    transaction_.write(full + count_at, fewest_keys);
    add(parent, index, middle, index + 1, upper);
    return middle.key;
  }

  // Joins two lean children around the entry between them.
  uint64_t merge(uint64_t parent, uint64_t index) {
    const uint64_t lower = child(parent, index);
    const uint64_t upper = child(parent, index + 1);
    const Entry middle = remove(parent, index, index + 1);
    add(lower, fewest_keys, middle, fewest_keys + 1, child(upper, 0));
    append_half(lower, upper, 0);
    nodes_.release(transaction_, upper);
    return lower;
  }

  void append_half(uint64_t to, uint64_t from, uint64_t first) {
    const uint64_t keys = count(to);
    const bool leaf = is_leaf(from);
    for (uint64_t i = 0; i < fewest_keys; ++i) {
      set_entry(to, keys + i, entry(from, first + i));
      if (!leaf) set_child(to, keys + i + 1, child(from, first + i + 1));
    }
    transaction_.write(to + count_at, keys + fewest_keys);
  }

  // Inserts an entry and, unless it is null, a child.
  void add(uint64_t node, uint64_t index, Entry added, uint64_t child_index, uint64_t new_child) {
    const uint64_t keys = count(node);
    for (uint64_t i = keys; i > index; --i) set_entry(node, i, entry(node, i - 1));
    set_entry(node, index, added);
    if (new_child != 0) {
      for (uint64_t i = keys + 1; i > child_index; --i) set_child(node, i, child(node, i - 1));
      set_child(node, child_index, new_child);
    }
    transaction_.write(node + count_at, keys + 1);
  }

  // Takes out an entry and, unless the node is a leaf, a child.
  Entry remove(uint64_t node, uint64_t index, uint64_t child_index) {
    const uint64_t keys = count(node);
    const Entry removed = entry(node, index);
    for (uint64_t i = index + 1; i < keys; ++i) set_entry(node, i - 1, entry(node, i));
    if (!is_leaf(node)) {
      for (uint64_t i = child_index; i < keys; ++i) set_child(node, i, child(node, i + 1));
    }
    transaction_.write(node + count_at, keys - 1);
    return removed;
  }

  uint64_t new_node(uint64_t first_child) {
    const uint64_t node = nodes_.allocate(transaction_);
    transaction_.write(node + count_at, 0);
    set_child(node, 0, first_child);
    return node;
  }

  uint64_t count(uint64_t node) { return transaction_.follow(node, count_at); }
  uint64_t child(uint64_t node, uint64_t index) {
    const uint64_t below = transaction_.follow(node, child_at(index));
    transaction_.preload(below, node_bytes);
    return below;
  }
  bool is_leaf(uint64_t node) { return transaction_.follow(node, child_at(0)) == 0; }
  // A child, or null in a leaf, whose other child fields hold anything.
  uint64_t subtree(uint64_t node, uint64_t index) { return is_leaf(node) ? 0 : child(node, index); }
  Entry entry(uint64_t node, uint64_t index) {
    return {transaction_.follow(node, key_at(index)), transaction_.follow(node, payload_at(index))};
  }
  void set_entry(uint64_t node, uint64_t index, Entry value) {
    transaction_.write(node + key_at(index), value.key);
    transaction_.write(node + payload_at(index), value.payload);
  }
  void set_child(uint64_t node, uint64_t index, uint64_t value) {
    transaction_.write(node + child_at(index), value);
  }

  Transaction& transaction_;
  const Pool& nodes_;
};

// Gives the number of levels below the node.
uint64_t audit_subtree(IndexAudit& audit, uint64_t node, uint64_t depth) {
  constexpr uint64_t deepest = 32;  // every level takes two bits of a key
  RecoveredHeap& heap = audit.heap;
  audit.nodes.claim(node);
  heap.require(depth <= deepest, "the tree is deeper than any balanced one", node);
  const uint64_t keys = heap.word(node + count_at);
  heap.require(keys >= (depth == 0 ? 1 : fewest_keys) && keys <= most_keys,
               "a node has too few keys or too many", node);
  const bool leaf = heap.word(node + child_at(0)) == 0;
  const auto below = [&](uint64_t index) {
    return leaf ? 0 : 1 + audit_subtree(audit, heap.word(node + child_at(index)), depth + 1);
  };
  const uint64_t height = below(0);
  for (uint64_t index = 0; index < keys; ++index) {
    audit.add_in_order(node + key_at(index), node + payload_at(index));
    heap.require(below(index + 1) == height, "two leaves differ in depth", node);
  }
  return height;
}

class BTree : public Index {
 public:
  static constexpr IndexShape shape{node_bytes,
                                    [](uint64_t keys) { return keys / fewest_keys + 1; }, true};

  using Index::Index;

  void insert(Transaction& transaction, uint64_t key, uint64_t payload) const override {
    Editor(transaction, nodes()).insert({key, payload});
  }

  uint64_t find(Transaction& transaction, uint64_t key) const override {
    return Editor(transaction, nodes()).find(key);
  }

  uint64_t erase(Transaction& transaction, uint64_t key) const override {
    return Editor(transaction, nodes()).erase(key);
  }

  uint64_t toward(Transaction& transaction, uint64_t node, uint64_t key) const override {
    if (transaction.follow(node, child_at(0)) == 0) return 0;
    // Counting, where a search would stop, leaves no branch to mispredict.
    const uint64_t keys = transaction.follow(node, count_at);
    uint64_t smaller = 0;
    for (uint64_t i = 0; i < most_keys; ++i) {
      smaller += static_cast<uint64_t>(i < keys) &
                 static_cast<uint64_t>(transaction.follow(node, key_at(i)) < key);
    }
    return transaction.follow(node, child_at(smaller));
  }

  void audit(IndexAudit& audit) const override {
    if (const uint64_t root = audit.heap.word(index_root); root != 0) audit_subtree(audit, root, 0);
  }
};

const bool registered = workload.add<MapWorkload<BTree>>(
    "btree", "A B-tree under transactions. A stand-in for WHISPER's program.");

}  // namespace
}  // namespace secnvm::structures::btree
