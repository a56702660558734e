// Secure DRAM's way: cheapest, and a crash loses whatever is dirty.
#include "policies/persistence/persistence.h"

namespace secnvm {
namespace {

class WriteBack final : public Persistence {
 public:
  [[nodiscard]] Action on_change(const MetadataChange& /*change*/) override {
    return Action::keep_dirty;
  }
  [[nodiscard]] bool may_write_block(BlockKind /*kind*/) const override { return false; }
  [[nodiscard]] bool durable() const override { return false; }
};

const bool registered = add_persistence<WriteBack>("write-back", "When the cache evicts them.");

}  // namespace
}  // namespace secnvm
