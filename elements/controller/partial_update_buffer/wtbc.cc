// Write-Back Through Bitmask Checks (Thoth §IV-B), with a dirty bit for each counter and MAC.
//
// The paper persists when the entry differs from the cached value. That is the wrong way round:
// a differing entry has a younger one behind it, and an equal one is the only durable copy.
#include "partial_update_buffer/eviction_rule.h"

namespace secnvm::pub {
namespace {

class Wtbc final : public EvictionRule {
 public:
  [[nodiscard]] bool must_persist(bool /*status*/, const CopyState& copy) const override {
    return copy.slot_dirty && copy.same_value;
  }
};

const bool registered = eviction_rule_axis.add<Wtbc>(
    "wtbc", "When the entry's own counter or MAC is dirty in the cache, and is still the latest.");

}  // namespace
}  // namespace secnvm::pub
