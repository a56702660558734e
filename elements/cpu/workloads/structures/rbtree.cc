// A red-black tree with parent pointers. Each mirrored pair of cases is written once, by side.
#include "workloads/structures/map.h"

namespace secnvm::structures::rbtree {
namespace {

enum Side : uint64_t { left, right };
Side opposite(Side side) { return side == left ? right : left; }

enum Colour : uint64_t { black, red };

// A node's fields.
constexpr uint64_t key_at = 0;
constexpr uint64_t payload_at = 8;
constexpr uint64_t child_at(Side side) { return 16 + side * word_bytes; }
constexpr uint64_t parent_at = 32;
constexpr uint64_t colour_at = 40;
constexpr uint64_t node_bytes = 64;

// The tree, as one transaction sees it.
class Editor {
 public:
  Editor(Transaction& transaction, const Pool& nodes) : transaction_(transaction), nodes_(nodes) {}

  struct Place {
    uint64_t node = 0;  // null where the key would go
    uint64_t parent = 0;
    Side side = left;
  };

  Place search(uint64_t key) {
    Place place{transaction_.read(index_root)};
    while (place.node != 0) {
      const uint64_t here = transaction_.follow(place.node, key_at);
      if (here == key) break;
      const Side side = key < here ? left : right;
      place = {child(place.node, side), place.node, side};
    }
    return place;
  }

  void insert(uint64_t key, uint64_t payload) {
    const Place place = search(key);
    const uint64_t node = nodes_.allocate(transaction_);
    transaction_.write(node, {key, payload, 0, 0, place.parent, place.parent != 0 ? red : black});
    transaction_.write(link(place.parent, place.side), node);
    repair_red(node);
  }

  uint64_t erase(uint64_t key) {
    Place place = search(key);
    const uint64_t found = place.node;
    const uint64_t payload = transaction_.follow(found, payload_at);
    if (child(found, left) != 0 && child(found, right) != 0) {
      // The successor's entry moves here, and the successor's node goes instead.
      place = {child(found, right), found, right};
      while (const uint64_t lower = child(place.node, left)) place = {lower, place.node, left};
      const uint64_t next_key = transaction_.follow(place.node, key_at);
      transaction_.write(found, {next_key, transaction_.follow(place.node, payload_at)});
    }
    uint64_t heir = child(place.node, left);
    if (heir == 0) heir = child(place.node, right);
    attach(place.parent, place.side, heir);
    if (heir != 0) {
      paint(heir, black);  // an only child is red, under a black parent
    } else if (!is_red(place.node)) {
      repair_black(place.parent, place.side);
    }
    nodes_.release(transaction_, place.node);
    return payload;
  }

 private:
  // The node is red, and its parent may be too.
  void repair_red(uint64_t node) {
    for (uint64_t above = parent(node); is_red(above); above = parent(node)) {
      const uint64_t grandparent = parent(above);
      const Side side = side_of(above, grandparent);
      const uint64_t uncle = child(grandparent, opposite(side));
      if (!is_red(uncle)) {
        if (side_of(node, above) != side) above = rotate(above, side);
        paint(above, black);
        paint(grandparent, red);
        rotate(grandparent, opposite(side));
        return;
      }
      paint(above, black);
      paint(uncle, black);
      if (parent(grandparent) == 0) return;
      paint(grandparent, red);
      node = grandparent;
    }
  }

  // The paths down that side of the node are one black node short.
  void repair_black(uint64_t node, Side side) {
    while (node != 0) {
      const Side far = opposite(side);
      uint64_t sibling = child(node, far);
      if (is_red(sibling)) {
        paint(sibling, black);
        paint(node, red);
        rotate(node, side);
        sibling = child(node, far);
      }
      const bool far_is_red = is_red(child(sibling, far));
      if (far_is_red || is_red(child(sibling, side))) {
        if (!far_is_red) sibling = rotate(sibling, far);
        paint(sibling, is_red(node) ? red : black);
        paint(node, black);
        paint(child(sibling, far), black);
        rotate(node, side);
        return;
      }
      paint(sibling, red);
      if (is_red(node)) {
        paint(node, black);
        return;
      }
      const uint64_t above = parent(node);
      side = side_of(node, above);
      node = above;
    }
  }

  // Moves the node down to that side, and gives the child that takes its place.
  uint64_t rotate(uint64_t node, Side down) {
    const uint64_t above = parent(node);
    const uint64_t riser = child(node, opposite(down));
    attach(above, side_of(node, above), riser);
    attach(node, opposite(down), child(riser, down));
    attach(riser, down, node);
    return riser;
  }

  void attach(uint64_t above, Side side, uint64_t node) {
    transaction_.write(link(above, side), node);
    if (node != 0) transaction_.write(node + parent_at, above);
  }

  // A node that has the colour already costs no log entry and no flush.
  void paint(uint64_t node, Colour colour) {
    if (transaction_.follow(node, colour_at) != colour)
      transaction_.write(node + colour_at, colour);
  }

  static uint64_t link(uint64_t above, Side side) {
    return above != 0 ? above + child_at(side) : index_root;
  }
  uint64_t child(uint64_t node, Side side) { return transaction_.follow(node, child_at(side)); }
  uint64_t parent(uint64_t node) { return transaction_.follow(node, parent_at); }
  bool is_red(uint64_t node) { return node != 0 && transaction_.follow(node, colour_at) == red; }
  Side side_of(uint64_t node, uint64_t above) {
    return above == 0 || child(above, left) == node ? left : right;
  }

  Transaction& transaction_;
  const Pool& nodes_;
};

// Gives the number of black nodes on each path down.
uint64_t audit_subtree(IndexAudit& audit, uint64_t node, uint64_t parent, bool may_be_red,
                       uint64_t depth) {
  constexpr uint64_t deepest = 128;  // twice the bits of a key
  if (node == 0) return 0;
  RecoveredHeap& heap = audit.heap;
  audit.nodes.claim(node);
  heap.require(depth <= deepest, "the tree is deeper than any balanced one", node);
  heap.require(heap.word(node + parent_at) == parent, "a node names the wrong parent", node);
  const uint64_t colour = heap.word(node + colour_at);
  heap.require(colour == black || (colour == red && may_be_red), "a node that must be black is not",
               node);
  const auto below = [&](Side side) {
    return audit_subtree(audit, heap.word(node + child_at(side)), node, colour == black, depth + 1);
  };
  const uint64_t height = below(left);
  audit.add_in_order(node + key_at, node + payload_at);
  heap.require(below(right) == height, "two paths differ in their black nodes", node);
  return height + (colour == black ? 1 : 0);
}

class RedBlackTree : public Index {
 public:
  static constexpr IndexShape shape{node_bytes, [](uint64_t keys) { return keys; }, true};

  using Index::Index;

  void insert(Transaction& transaction, uint64_t key, uint64_t payload) const override {
    Editor(transaction, nodes()).insert(key, payload);
  }

  uint64_t find(Transaction& transaction, uint64_t key) const override {
    return transaction.follow(Editor(transaction, nodes()).search(key).node, payload_at);
  }

  uint64_t erase(Transaction& transaction, uint64_t key) const override {
    return Editor(transaction, nodes()).erase(key);
  }

  uint64_t toward(Transaction& transaction, uint64_t node, uint64_t key) const override {
    return transaction.follow(node,
                              child_at(key < transaction.follow(node, key_at) ? left : right));
  }

  void audit(IndexAudit& audit) const override {
    audit_subtree(audit, audit.heap.word(index_root), 0, false, 0);
  }
};

const bool registered = workload.add<MapWorkload<RedBlackTree>>(
    "rbtree", "A red-black tree under transactions. A stand-in for WHISPER's program.");

}  // namespace
}  // namespace secnvm::structures::rbtree
