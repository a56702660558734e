// The seeded requests that a client sends to a key-value map. It remembers its keys, so that
// updates and deletes find one however sparse the key range is.
#pragma once

#include <unordered_set>

#include "workloads/transactions/plan.h"

namespace secnvm {

struct MapRequest {
  enum class Kind : uint8_t { insert, update, erase };

  Kind kind;
  uint64_t key;
  uint64_t tag;  // of the new payload
};

class MapRequests {
 public:
  // Keys run from 0 to key_range - 1.
  MapRequests(const Plan& plan, uint64_t key_range)
      : key_range_(key_range),
        deletes_(plan.deletes),
        updates_(plan.updates),
        random_(plan.random) {}

  MapRequest next();

  void serialize(Archive& archive) { archive(random_, keys_, stored_); }

 private:
  uint64_t key_range_;
  Fraction deletes_;
  Fraction updates_;

  Random random_;
  // The same keys twice: to draw one, and to look one up.
  std::vector<uint64_t> keys_;
  std::unordered_set<uint64_t> stored_;
};

}  // namespace secnvm
