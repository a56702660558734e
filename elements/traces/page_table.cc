#include "traces/page_table.h"

#include "kernel/quantity.h"
#include "traces/trace_sink.h"

namespace secnvm {

Address PageTable::translate(uint64_t address) {
  uint64_t& frame = frames_[{address / page_bytes_}];
  if (frame == 0) {
    frame = next_frame() + 1;
    ++pages_;
  }
  return {frame - 1 + address % page_bytes_};
}

uint64_t PageTable::next_frame() const {
  const uint64_t used = pages_ * page_bytes_;
  uint64_t before = 0;
  for (const Share& share : shares_) {
    if (used - before < share.bytes) return share.base + share.paging.scattered(used - before);
    before += share.bytes;
  }
  throw BadRecord(std::string("the program touches more than ") +
                  (shares_.size() > 1 ? "its cores'" : "this core's") + " share of nvm.capacity, " +
                  format_quantity(before, Dimension::size) + "; raise nvm.capacity");
}

}  // namespace secnvm
