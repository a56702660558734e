// Makes a workload of a graph algorithm, which is plain data with:
//   void step(StoredGraph&, uint64_t operation, Random&);  // one vertex or swap, for ever
//
// Threads that share a graph take its steps in turn. Each works out all of them and executes its
// own, so that its operations do not depend on timing.
//
// As in GraphBIG's bfs.cpp, connectedcomponent.cpp and pagerank.cpp, they update each neighbour
// with an atomic instruction, so a thread has one neighbour's miss in flight. GraphBIG also finds
// each neighbour through a hash table. Ours do not, so a larger share of their traffic is writes.
// They never wait for each other, and branches count as predicted.
#pragma once

#include "kernel/machine.h"
#include "workloads/irregular/stored_graph.h"

namespace secnvm::irregular {

template <class Algorithm>
class GraphSource final : public OperationSource {
 public:
  GraphSource(const Settings& settings, uint64_t core, uint64_t cores)
      : threads_(shared_graph(settings) ? cores : 1),
        thread_(core % threads_),
        progress_(settings),
        graph_(settings, core / threads_, cores / threads_),
        random_(seed(settings), core / threads_) {}

  [[nodiscard]] bool warming_up() const override { return progress_.warming_up(); }

  bool next(Batch& batch) override {
    if (progress_.finished()) return false;
    const uint64_t first_step = progress_.advance() * threads_;
    for (uint64_t thread = 0; thread < threads_; ++thread) {
      graph_.heap().compute(instructions_per_step);
      algorithm_.step(graph_, first_step + thread, random_);
      thread == thread_ ? graph_.heap().finish(batch) : graph_.heap().discard();
    }
    return true;
  }

  void serialize(Archive& archive) override { archive(graph_, algorithm_, random_, progress_); }

 private:
  static constexpr uint32_t instructions_per_step = 10;

  uint64_t threads_;
  uint64_t thread_;
  WorkloadProgress progress_;
  StoredGraph graph_;
  Algorithm algorithm_;
  Random random_;
};

template <class Algorithm>
using GraphWorkload = WorkloadOf<GraphSource<Algorithm>>;

// For an algorithm that visits the vertices in order, again and again. It has two copies of a
// property, which change places after each sweep.
struct Sweep {
  Sweep(const StoredGraph& graph, uint64_t operation) : vertex{operation % graph.vertices()} {
    if (operation / graph.vertices() % 2 == 1) std::swap(current, next);
  }

  Word vertex;
  Field current = Field::first_property;
  Field next = Field::second_property;
};

}  // namespace secnvm::irregular
