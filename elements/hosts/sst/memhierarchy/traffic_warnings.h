// Where what came down from the caches makes a result mislead.
#pragma once

#include <string>
#include <vector>

#include "kernel/block.h"

namespace secnvm::below_caches {

class TrafficWarnings {
 public:
  // So many blocks may be left in each write-pending queue when the run ends.
  explicit TrafficWarnings(uint64_t undrained_blocks) : undrained_blocks_(undrained_blocks) {}

  void note_flush() { saw_flush_ = true; }
  void note_write(const Block& data) {
    saw_write_ = true;
    saw_data_ = saw_data_ || !data.is_zero();
  }

  // `here` names the controller, and `writes` are those since the warm-up.
  void warn(std::vector<std::string>& warnings, const std::string& here, uint64_t writes) const;

 private:
  uint64_t undrained_blocks_;
  bool saw_flush_ = false;
  bool saw_write_ = false;
  bool saw_data_ = false;
};

}  // namespace secnvm::below_caches
