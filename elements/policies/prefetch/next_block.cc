// Tagged next-block prefetch: a miss fetches the following block too, and so does the first use of
// a block that came that way. A stream thus misses only once.
#include "policies/prefetch/prefetch.h"

namespace secnvm {
namespace {

class NextBlock final : public MetadataPrefetcher {
 public:
  void observe(const MetadataUse& use, std::vector<BlockNumber>& wanted) override {
    if (!use.hit || use.was_prefetched) wanted.push_back(use.block + 1);
  }
};

const bool registered = prefetch_axis.add<NextBlock>(
    "next-block", "The block after one that missed, or after a prefetched one that is used.");

}  // namespace
}  // namespace secnvm
