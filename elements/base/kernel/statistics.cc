#include "kernel/statistics.h"

#include <deque>

#include "kernel/text.h"

namespace secnvm {
namespace {

// Filled while the library and its plug-ins load, and constant from then on.
std::deque<StatisticSpec>& declared() {
  static std::deque<StatisticSpec> specs;
  return specs;
}

}  // namespace

Statistic declare_statistic(StatisticSpec spec) {
  for (const StatisticSpec& other : declared()) {
    if (other.name == spec.name) {
      throw std::logic_error("there is already a statistic called " + in_quotes(spec.name));
    }
  }
  declared().push_back(std::move(spec));
  return {declared().size() - 1};
}

const StatisticSpec& spec_of(Statistic statistic) { return declared()[statistic.index]; }

Statistics::Statistics() : values_(declared().size()) {}

void Statistics::combine(const Statistics& other) {
  for (Statistic statistic; statistic.index < values_.size(); ++statistic.index) {
    if (spec_of(statistic).combination == Combination::maximum) {
      raise(statistic, other[statistic]);
    } else {
      add(statistic, other[statistic]);
    }
  }
}

Summary Statistics::summary() const {
  Summary summary;
  for (size_t index = 0; index < values_.size(); ++index) {
    const StatisticSpec& spec = declared()[index];
    if (spec.combination != Combination::ratio) {
      summary[spec.name] = values_[index];
      continue;
    }
    const auto above = static_cast<double>((*this)[spec.numerator]);
    const auto below = static_cast<double>(spec.denominator ? (*this)[*spec.denominator] : 1);
    // Dividing by 1000 is exact where multiplying by 0.001 is not.
    const double scaled = spec.scale < 1 ? above / (1 / spec.scale) : above * spec.scale;
    summary[spec.name] = below == 0 ? 0.0 : scaled / below;
  }
  return summary;
}

}  // namespace secnvm
