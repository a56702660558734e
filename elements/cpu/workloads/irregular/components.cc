// Connected components by union-find, with path halving. After one sweep each component is a tree
// whose root is its lowest vertex. Meanwhile the other copy of the parents is reset for the next.
#include "workloads/irregular/graph_workload.h"

namespace secnvm::irregular {
namespace {

// A vertex starts as its own parent.
class Forest {
 public:
  Forest(VolatileHeap& heap, Field field) : heap_(heap), field_(field) {}

  Word parent_of(Word vertex) {
    return heap_.load(StoredGraph::field(vertex, field_), vertex.value);
  }

  void set_parent(Word vertex, Word parent) {
    heap_.store(StoredGraph::field(vertex, field_), vertex.value, parent.value);
  }

  Word root_of(Word vertex) {
    for (;;) {
      const Word parent = parent_of(vertex);
      if (parent.value == vertex.value) return vertex;
      const Word grandparent = parent_of(parent);
      if (grandparent.value == parent.value) return parent;
      set_parent(vertex, grandparent);
      vertex = grandparent;
    }
  }

  // Gives the root of the joined tree.
  Word join(Word root, Word other_root) {
    if (other_root.value < root.value) std::swap(root, other_root);
    if (root.value != other_root.value) set_parent(other_root, root);
    return root;
  }

 private:
  VolatileHeap& heap_;
  Field field_;
};

class Components {
 public:
  static void step(StoredGraph& graph, uint64_t operation, Random& /*random*/) {
    const Sweep sweep(graph, operation);
    Forest forest(graph.heap(), sweep.current);
    Word root = forest.root_of(sweep.vertex);
    graph.for_each_group_of_neighbours(sweep.vertex, [&](auto& group) {
      // A join may outdate one of these parents, but it stays in its neighbour's tree.
      for (Word& neighbour : group) neighbour = forest.parent_of(neighbour);
      for (const Word parent : group) {
        if (parent.value != root.value) root = forest.join(root, forest.root_of(parent));
      }
    });
    Forest(graph.heap(), sweep.next).set_parent(sweep.vertex, sweep.vertex);
  }
};

const bool registered = workload.add<GraphWorkload<Components>>(
    "components", "A graph's connected components, with no flushes. A stand-in for GraphBig's.");

}  // namespace
}  // namespace secnvm::irregular
