// Copies of the statistics, which cut the measured part of a run into batches. The front ends
// choose the instants (front_end/cut_marks.h), and nothing pauses for them.
#pragma once

#include "kernel/statistics.h"

namespace secnvm {

// For each counter that can be cut, how much it grew in each batch.
using BatchColumns = std::map<std::string, std::vector<uint64_t>>;

class Cuts {
 public:
  static constexpr size_t batches_wanted = 20;
  // For a run of unknown length: at so many, every second cut is dropped, and the step doubles.
  static constexpr size_t too_many = 2 * batches_wanted;

  void keep(Statistics copy);
  void combine(const Cuts& other);
  // The last batch runs on to the totals, so it has the drain and any part of a step.
  [[nodiscard]] BatchColumns batches(const Statistics& totals) const;

  void serialize(Archive& archive) { archive(copies_); }

 private:
  std::vector<Statistics> copies_;
};

}  // namespace secnvm
