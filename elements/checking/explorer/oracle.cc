#include "explorer/oracle.h"

namespace secnvm {

bool Oracle::Owed::allows(const Block& value) const {
  return value == acknowledged ||
         std::any_of(in_flight.begin(), in_flight.end(),
                     [&](const Write& write) { return write.value == value; });
}

Oracle::Oracle(BoundaryLogReader log, size_t bytes_each)
    : log_(std::move(log)), block_bytes_(bytes_each), next_(log_.next()) {}

std::vector<BlockNumber> Oracle::advance_to(Time instant) {
  std::vector<BlockNumber> changed;
  for (; next_ && next_->time <= instant; next_ = log_.next()) {
    const BoundaryEvent& event = *next_;
    if (event.kind == BoundaryEvent::Kind::read) continue;
    if (event.kind == BoundaryEvent::Kind::barrier) {
      ++epoch_;
      continue;
    }
    Owed& block = owed(event.block);
    std::vector<Write>& writes = block.in_flight;
    if (event.kind == BoundaryEvent::Kind::write) {
      writes.push_back({event.write, event.time, epoch_, event.value});
      blocks_in_flight_.insert(event.block);
      changed.push_back(event.block);
      continue;
    }
    // Writes to one block take effect in order, so this one supersedes all before it.
    const auto write = std::find_if(writes.begin(), writes.end(),
                                    [&](const Write& each) { return each.ticket == event.write; });
    if (write == writes.end()) continue;
    block.acknowledged = write->value;
    block.acknowledged_at = event.time;
    latest_acknowledged_epoch_ = std::max(latest_acknowledged_epoch_, write->epoch);
    writes.erase(writes.begin(), write + 1);
    if (writes.empty()) blocks_in_flight_.erase(event.block);
    changed.push_back(event.block);
  }
  return changed;
}

Oracle::Owed& Oracle::owed(BlockNumber block) {
  return blocks_.try_emplace(block, Owed{Block(block_bytes_), {}, {}}).first->second;
}

}  // namespace secnvm
