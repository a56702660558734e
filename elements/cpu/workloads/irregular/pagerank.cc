// PageRank by power iteration: each vertex gathers the shares that its neighbours set aside in the
// sweep before. The reads are scattered and the writes are in order. Ranks average 1.
#include "workloads/irregular/graph_workload.h"

namespace secnvm::irregular {
namespace {

uint64_t bits_of(double number) {
  uint64_t bits = 0;
  std::memcpy(&bits, &number, sizeof bits);
  return bits;
}

double number_in(Word word) {
  double number = 0;
  std::memcpy(&number, &word.value, sizeof number);
  return number;
}

class PageRank {
 public:
  static void step(StoredGraph& graph, uint64_t operation, Random& /*random*/) {
    VolatileHeap& heap = graph.heap();
    const Sweep sweep(graph, operation);
    const auto first_share = [&](Word vertex) {
      return bits_of(1 / static_cast<double>(graph.shape().degree(vertex.value)));
    };

    double gathered = 0;
    const uint64_t degree = graph.for_each_group_of_neighbours(sweep.vertex, [&](auto& group) {
      for (const Word neighbour : group) {
        gathered += number_in(
            heap.load(StoredGraph::field(neighbour, sweep.current), first_share(neighbour)));
      }
    });
    const double rank = 1 - damping + damping * gathered;
    heap.store(StoredGraph::field(sweep.vertex, rank_field), 0, bits_of(rank));
    heap.store(StoredGraph::field(sweep.vertex, sweep.next), first_share(sweep.vertex),
               bits_of(rank / static_cast<double>(degree)));
  }

 private:
  static constexpr double damping = 0.85;
  static constexpr Field rank_field = Field::third_property;
};

const bool registered = workload.add<GraphWorkload<PageRank>>(
    "pagerank", "PageRank over a graph, with no flushes. A stand-in for GraphBig's.");

}  // namespace
}  // namespace secnvm::irregular
