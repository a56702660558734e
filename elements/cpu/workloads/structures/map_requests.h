// The seeded requests that a client sends to a key-value map. It remembers its keys, so that
// updates and deletes find one however sparse the key range is.
#pragma once

#include <functional>

#include "workloads/structures/key_set.h"
#include "workloads/transactions/plan.h"

namespace secnvm {

struct MapRequest {
  enum class Kind : uint8_t { insert, update, erase };

  Kind kind;
  uint64_t key;
  uint64_t tag;  // of the new payload
};

struct MapItem {
  uint64_t key;
  uint64_t tag;
};

// So many random keys are inserted, and then so many times a random one gives way to another.
struct MapFill {
  uint64_t keys = 0;
  uint64_t replacements = 0;
};

struct FillStep {
  uint64_t key;
  bool inserts;  // or else erases
  size_t item;
};

class MapRequests {
 public:
  using OnStep = std::function<void(const FillStep&)>;

  // Keys run from 0 to key_range - 1.
  MapRequests(const Plan& plan, uint64_t key_range, MapFill to_fill)
      : key_range_(key_range),
        fill_(to_fill),
        deletes_(plan.deletes),
        updates_(plan.updates),
        random_(plan.random) {}

  // Before any request. Reports the fill's steps, and gives the items that they leave.
  std::vector<MapItem> fill(const OnStep& on_step);
  MapRequest next();

  [[nodiscard]] uint64_t stored_keys() const { return keys_.size(); }

  void serialize(Archive& archive);

 private:
  MapRequest next_by_shares(Fraction deletes);
  MapRequest next_in_balance();
  // Inserts a random key of the range, or updates it if it is there.
  MapRequest put(uint64_t tag);
  MapRequest update(uint64_t tag);
  MapRequest erase();
  uint64_t claim_absent_key();
  void index_keys();

  uint64_t key_range_;
  MapFill fill_;
  std::optional<Fraction> deletes_;
  Fraction updates_;

  Random random_;
  // The same keys twice: to draw one, and to look one up.
  std::vector<uint64_t> keys_;
  KeySet stored_;
};

}  // namespace secnvm
