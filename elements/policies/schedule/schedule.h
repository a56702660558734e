// How tree updates share the hash hardware. A schedule decides times, and never a value.
#pragma once

#include <limits>
#include <optional>

#include "kernel/archive.h"
#include "policies/section.h"

namespace secnvm {

// A chain of hashes, each needing the one before. The first is of a block at `level`.
struct TreeUpdate {
  Ticket job = 0;
  uint64_t epoch = 0;
  unsigned level = 0;
  unsigned hashes = 0;
  // Set if the chain is a counter block's path to the root and nothing else: which block.
  std::optional<uint64_t> leaf;
  // How long its nodes took to fetch, if a schedule that goes in order must stand still for that.
  Time stall{};
};

struct Booking {
  // An earlier update that now stops after so many hashes, and is done when this one is.
  struct Leader {
    Ticket job = 0;
    unsigned hashes = 0;
  };

  Time done{};
  std::optional<Leader> leader;
};

// What the engine may admit at once.
struct Tracking {
  uint64_t persists = std::numeric_limits<uint64_t>::max();
  uint64_t epochs = std::numeric_limits<uint64_t>::max();
};

class Schedule {
 public:
  virtual ~Schedule() = default;

  // For an update whose nodes are all on chip now. Updates come in the order of their epochs,
  // and take effect in the order booked.
  virtual Booking book(Time now, const TreeUpdate& update) = 0;

  [[nodiscard]] virtual Tracking tracking() const { return {}; }

  virtual void serialize(Archive& archive) = 0;
};

inline Axis<Schedule> schedule_axis{policy_section, "policy.schedule", "serial",
                                    "How tree updates share the hash hardware."};
inline const bool schedule_marked = timing_only(schedule_axis);

}  // namespace secnvm
