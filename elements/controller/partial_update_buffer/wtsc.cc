// Write-Back Through Status Checks (Thoth §IV-B). The update that turned a block dirty sees it
// written, and so covers all that came after. It needs no extra bits in the cache.
//
// An entry without the status bit that is still current counts as a clean copy, so only WTBC's
// classes of evictions compare with Figure 3.
#include "partial_update_buffer/eviction_rule.h"

namespace secnvm::pub {
namespace {

class Wtsc final : public EvictionRule {
 public:
  [[nodiscard]] bool must_persist(bool status, const CopyState& /*copy*/) const override {
    return status;
  }
};

const bool registered = eviction_rule_axis.add<Wtsc>(
    "wtsc", "When the entry's status bit says that it dirtied the block.");

}  // namespace
}  // namespace secnvm::pub
