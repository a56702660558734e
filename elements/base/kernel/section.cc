#include "kernel/section.h"

namespace secnvm {

Statistic Section::sum(std::string name, std::string unit, std::string help) {
  return statistics_.emplace_back(declare_statistic(
      {std::move(name), std::move(unit), std::move(help), Combination::sum, {}, {}, 1}));
}

Statistic Section::maximum(std::string name, std::string unit, std::string help) {
  return statistics_.emplace_back(declare_statistic(
      {std::move(name), std::move(unit), std::move(help), Combination::maximum, {}, {}, 1}));
}

Statistic Section::ratio(std::string name, std::string unit, std::string help, Statistic numerator,
                         std::optional<Statistic> denominator, double scale) {
  return statistics_.emplace_back(
      declare_statistic({std::move(name), std::move(unit), std::move(help), Combination::ratio,
                         numerator, denominator, scale}));
}

}  // namespace secnvm
