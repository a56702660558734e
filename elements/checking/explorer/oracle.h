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

    [[nodiscard]] bool allows(const Block& value) const;
  };

  Oracle(BoundaryLogReader log, size_t bytes_each);

  // Takes in all that happened up to and including this instant. Gives the blocks for which
  // something else is owed now.
  std::vector<BlockNumber> advance_to(Time instant);

  [[nodiscard]] bool has_seen_a_barrier() const { return epoch_ > 0; }
  [[nodiscard]] uint64_t latest_acknowledged_epoch() const { return latest_acknowledged_epoch_; }
  [[nodiscard]] const std::set<BlockNumber>& blocks_in_flight() const { return blocks_in_flight_; }

  // For a memory that does not start empty.
  void assume(BlockNumber block, const Block& value) { owed(block).acknowledged = value; }

  // The reference stays valid, and up to date.
  Owed& owed(BlockNumber block);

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
