#include "kernel/cuts.h"

namespace secnvm {

void Cuts::keep(Statistics copy) {
  copies_.push_back(std::move(copy));
  if (copies_.size() < too_many) return;
  for (size_t index = 0; index < batches_wanted; ++index) {
    copies_[index] = std::move(copies_[2 * index + 1]);
  }
  copies_.resize(batches_wanted);
}

void Cuts::combine(const Cuts& other) {
  copies_.resize(std::max(copies_.size(), other.copies_.size()));
  for (size_t index = 0; index < other.copies_.size(); ++index) {
    copies_[index].combine(other.copies_[index]);
  }
}

BatchColumns Cuts::batches(const Statistics& totals) const {
  BatchColumns columns;
  if (copies_.empty()) return columns;
  for (Statistic statistic; statistic.index < declared_statistics(); ++statistic.index) {
    const StatisticSpec& spec = spec_of(statistic);
    if (spec.combination != Combination::sum && spec.combination != Combination::elapsed) continue;
    std::vector<uint64_t>& column = columns[spec.name];
    uint64_t before = 0;
    for (size_t index = 0; index + 1 < copies_.size(); ++index) {
      // A cut takes two links to arrive, so it can come after the last core has finished.
      const uint64_t reached = std::min(copies_[index][statistic], totals[statistic]);
      column.push_back(reached - std::exchange(before, reached));
    }
    column.push_back(totals[statistic] - before);
  }
  return columns;
}

}  // namespace secnvm
