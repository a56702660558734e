// Counts the marks that each front end has passed. A cut is due when all that are still running
// have passed one more.
#pragma once

#include <algorithm>
#include <limits>
#include <vector>

#include "kernel/archive.h"

namespace secnvm {

class MarkCount {
 public:
  void start(size_t front_ends) { passed_.resize(front_ends); }
  void pass(size_t front_end) { ++passed_[front_end]; }
  void finish(size_t front_end) { passed_[front_end] = finished; }

  // True once for each cut.
  bool take_due_cut() {
    const uint64_t slowest = *std::min_element(passed_.begin(), passed_.end());
    if (slowest == finished || slowest == cuts_) return false;
    ++cuts_;
    return true;
  }

  void serialize(Archive& archive) { archive(passed_, cuts_); }

 private:
  static constexpr uint64_t finished = std::numeric_limits<uint64_t>::max();

  std::vector<uint64_t> passed_;
  uint64_t cuts_ = 0;
};

}  // namespace secnvm
