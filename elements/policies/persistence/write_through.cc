// The strict persistence of Thoth's baseline (§V-A): a whole block for every small change.
#include "policies/persistence/persistence.h"

namespace secnvm {
namespace {

class WriteThrough final : public Persistence {
 public:
  [[nodiscard]] Action on_change(const MetadataChange& /*change*/) override {
    return Action::write_block;
  }
  [[nodiscard]] bool durable() const override { return true; }
};

const bool registered =
    add_persistence<WriteThrough>("write-through", "As whole blocks, in each write's commit.");

}  // namespace
}  // namespace secnvm
