// SecPM's counter write reduction (§3.4.3). A counter block is written through, and the queue
// drops an older entry for it. The new entry goes to the tail, so a hot block keeps waiting.
//
// An entry can be dropped until its bank starts it, which a free bank may do ahead of older ones.
#include "policies/persistence/persistence.h"

namespace secnvm {
namespace {

class WriteReduction final : public Persistence {
 public:
  [[nodiscard]] Action on_change(const MetadataChange& /*change*/) override {
    return Action::write_block;
  }
  [[nodiscard]] bool durable() const override { return true; }
  [[nodiscard]] bool removes_older_entries() const override { return true; }
};

const bool registered = add_persistence<WriteReduction>(
    "write-reduction", "Written through, and the queue removes an older entry for the block.");

}  // namespace
}  // namespace secnvm
