// An undirected graph in compressed sparse rows. Vertices are numbered from 0, and so are the
// edges, vertex after vertex. An edge between two vertices has a number at each of them.
#pragma once

#include <cstdint>

namespace secnvm::irregular {

class Adjacency {
 public:
  virtual ~Adjacency() = default;

  // At least one, and each has an edge.
  [[nodiscard]] virtual uint64_t vertices() const = 0;
  // Also for the vertex after the last, where it is the number of edges.
  [[nodiscard]] virtual uint64_t first_edge(uint64_t vertex) const = 0;
  [[nodiscard]] virtual uint64_t target(uint64_t edge) const = 0;

  [[nodiscard]] uint64_t edges() const { return first_edge(vertices()); }
  [[nodiscard]] uint64_t degree(uint64_t vertex) const {
    return first_edge(vertex + 1) - first_edge(vertex);
  }
};

}  // namespace secnvm::irregular
