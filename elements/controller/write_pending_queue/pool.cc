#include "write_pending_queue/pool.h"

#include "layout/on_chip/adr_domain.h"
#include "write_pending_queue/declarations.h"

namespace secnvm::wpq {
namespace {

Pool make_pool(const Settings& settings, const Count& size, uint64_t largest_commit,
               uint64_t combining) {
  if (size(settings) < largest_commit + combining) {
    size.refuse(
        settings,
        "this scheme needs at least " + std::to_string(largest_commit + combining) +
            ": a commit has up to " + std::to_string(largest_commit) + " such blocks" +
            (combining > 0 ? ", and the combining buffer takes " + std::to_string(combining) : ""));
  }
  return {settings, size(settings) - combining};
}

}  // namespace

Pool::Pool(const Settings& settings, uint64_t capacity)
    : capacity_(capacity),
      high_(drain_threshold(settings).of(capacity)),
      low_(low_watermark(settings).of(high_)) {}

std::vector<Pool> make_pools(const Settings& settings, const Scheme& scheme) {
  const Count& size = two_step_persist(settings) ? write_queue : wpq_entries;
  const uint64_t combining = scheme.has_pub() ? combining_blocks(settings) : 0;
  if (metadata_entries(settings) == 0) {
    return {make_pool(settings, size, scheme.largest_commit(), combining)};
  }
  return {make_pool(settings, size, 1, combining),
          make_pool(settings, metadata_entries, scheme.most_metadata_in_a_commit(), 0)};
}

}  // namespace secnvm::wpq
