// Where parameters and statistics are declared, once, next to the code that uses them:
//   inline Section section;
//   inline const Size size{section, "pub.size", "64MiB", "1KiB", "1GiB", "Room for the FIFO."};
//   inline const Statistic merges = section.sum("pcb.merges", "updates", "Updates merged.");
// A unit type lists its sections; sst-info, Python's checks and the reference all read them.
#pragma once

#include <string>
#include <vector>

#include "kernel/statistics.h"

namespace secnvm {

class Parameter;

class Section {
 public:
  // A counter, added up over the units of a machine.
  Statistic sum(std::string name, std::string unit, std::string help) {
    return declare({std::move(name), std::move(unit), std::move(help), Combination::sum});
  }
  // A level, of which the machine reports the largest among its units.
  Statistic maximum(std::string name, std::string unit, std::string help) {
    return declare({std::move(name), std::move(unit), std::move(help), Combination::maximum});
  }
  // scale × numerator ÷ denominator, worked out for the whole machine; 0 if the denominator is.
  Statistic ratio(std::string name, std::string unit, std::string help, Statistic numerator,
                  std::optional<Statistic> denominator, double scale = 1) {
    return declare({std::move(name), std::move(unit), std::move(help), Combination::ratio,
                    numerator, denominator, scale});
  }

  void add(const Parameter& parameter) { parameters_.push_back(&parameter); }
  // For a unit that also counts a statistic of another section.
  void add(Statistic statistic) { statistics_.push_back(statistic); }

  [[nodiscard]] const std::vector<const Parameter*>& parameters() const { return parameters_; }
  [[nodiscard]] const std::vector<Statistic>& statistics() const { return statistics_; }

 private:
  Statistic declare(StatisticSpec spec) {
    return statistics_.emplace_back(declare_statistic(std::move(spec)));
  }

  std::vector<const Parameter*> parameters_;
  std::vector<Statistic> statistics_;
};

}  // namespace secnvm
