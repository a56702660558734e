// What one channel owes its users after a crash. It is worked out from the controller's boundary
// alone, and knows nothing of schemes or of recovery.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <vector>

#include "journal/boundary_log.h"

namespace secnvm {

class Oracle {
 public:
  struct Write {
    Ticket ticket = 0;
    Time arrival{};
    uint64_t epoch = 0;
    Block value;
  };

  // A block must hold its last acknowledged value, or the whole value of a later write.
  struct Owed {
    Block acknowledged;
    Time acknowledged_at{};
    std::vector<Write> in_flight;

    [[nodiscard]] bool allows(const Block& value) const {
      return value == acknowledged ||
             std::any_of(in_flight.begin(), in_flight.end(),
                         [&](const Write& write) { return write.value == value; });
    }
  };

  Oracle(BoundaryLogReader log, size_t bytes_each)
      : log_(std::move(log)), block_bytes_(bytes_each), next_(log_.next()) {}

  // Takes in all that happened up to and including this instant. Gives the blocks for which
  // something else is owed now.
  std::vector<BlockNumber> advance_to(Time instant) {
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
      const auto write = std::find_if(writes.begin(), writes.end(), [&](const Write& each) {
        return each.ticket == event.write;
      });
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

  [[nodiscard]] bool has_seen_a_barrier() const { return epoch_ > 0; }
  [[nodiscard]] uint64_t latest_acknowledged_epoch() const { return latest_acknowledged_epoch_; }
  [[nodiscard]] const std::set<BlockNumber>& blocks_in_flight() const { return blocks_in_flight_; }

  // For a memory that does not start empty.
  void assume(BlockNumber block, const Block& value) { owed(block).acknowledged = value; }

  // The reference stays valid, and up to date.
  Owed& owed(BlockNumber block) {
    return blocks_.try_emplace(block, Owed{Block(block_bytes_), {}, {}}).first->second;
  }

 private:
  BoundaryLogReader log_;
  size_t block_bytes_;
  uint64_t epoch_ = 0;
  uint64_t latest_acknowledged_epoch_ = 0;
  std::optional<BoundaryEvent> next_;
  std::map<BlockNumber, Owed> blocks_;
  std::set<BlockNumber> blocks_in_flight_;
};

}  // namespace secnvm
