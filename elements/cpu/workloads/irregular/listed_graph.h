// The graph of a user's edge list. Vertices are numbered in the order of their ids, and neither
// the order of the lines, the direction of an edge nor a repeated edge makes a difference.
#pragma once

#include <memory>
#include <string>

#include "workloads/irregular/adjacency.h"

namespace secnvm::irregular {

// Throws an InputError that names the file, and the line if one is to blame.
std::shared_ptr<const Adjacency> read_graph(const std::string& path);

}  // namespace secnvm::irregular
