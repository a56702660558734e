// A unit between the TreeUpdater and the memory. It holds back every tree node, which keeps a
// deferred check open, and may tamper with one fetch of page 0's leaf.
#pragma once

#include <functional>

#include "hosts/embedded/graph.h"

namespace secnvm::test {

inline constexpr uint64_t node_delay_ns = 2000;

// At that leaf's third fetch, `tampering` is one of these:
//   "none"
//   "replay"  It comes as it did at the second, with that HMAC.
//   "forge"   Counter 0 is moved to counter 5, which keeps the sum.
std::function<void(Graph&)> slow_ancestors(const std::string& tampering);

}  // namespace secnvm::test
