// The flat set of keys, against the standard library's.
#include "workloads/structures/key_set.h"

#include <gtest/gtest.h>

#include <set>

#include "kernel/random.h"

namespace secnvm {
namespace {

TEST(KeySet, HoldsWhatAStandardSetDoes) {
  for (const uint64_t range : {3, 40, 3000}) {
    KeySet keys;
    std::set<uint64_t> expected;
    Random random(range);
    for (int step = 0; step < 20000; ++step) {
      const uint64_t key = Random::mix(random.below(range));
      const bool absent = expected.insert(key).second;
      ASSERT_EQ(keys.insert(key), absent);
      if (absent) continue;
      keys.erase(key);
      expected.erase(key);
    }
  }
}

}  // namespace
}  // namespace secnvm
