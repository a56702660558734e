// Breadth-first searches, each from a random root. The side array is the queue. A vertex holds the
// number of the last search that reached it, so that nothing has to be cleared between searches.
#include "workloads/irregular/graph_workload.h"

namespace secnvm::irregular {
namespace {

class BreadthFirstSearch {
 public:
  void step(StoredGraph& graph, uint64_t /*operation*/, Random& random) {
    if (head_ == tail_) {
      ++search_;
      head_ = tail_ = 0;
      reach(graph, {random.below(graph.vertices())}, 0);
    }
    VolatileHeap& heap = graph.heap();
    const Word vertex = heap.load(graph.side({head_++}), 0);
    const uint64_t depth = heap.load(StoredGraph::field(vertex, depth_field), 0).value;
    graph.for_each_group_of_neighbours(vertex, [&](auto& group) {
      for (const Word neighbour : group) {
        if (heap.load(StoredGraph::field(neighbour, search_field), 0).value != search_) {
          reach(graph, neighbour, depth + 1);
        }
      }
    });
  }

 private:
  static constexpr Field search_field = Field::first_property;
  static constexpr Field depth_field = Field::second_property;

  void reach(StoredGraph& graph, Word vertex, uint64_t depth) {
    graph.heap().store(StoredGraph::field(vertex, search_field), 0, search_);
    graph.heap().store(StoredGraph::field(vertex, depth_field), 0, depth);
    graph.heap().store(graph.side({tail_++}), 0, vertex.value);
  }

  uint64_t search_ = 0;
  uint64_t head_ = 0;
  uint64_t tail_ = 0;
};

const bool registered = workload.add<GraphWorkload<BreadthFirstSearch>>(
    "bfs", "Breadth-first searches of a graph, with no flushes. A stand-in for GraphBig's.");

}  // namespace
}  // namespace secnvm::irregular
