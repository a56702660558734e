// A family of counters: NAME.data, NAME.counter, ..., and NAME.total.
#pragma once

#include <string>
#include <vector>

#include "kernel/block.h"
#include "kernel/section.h"

namespace secnvm {

class StatisticsByKind {
 public:
  // `what` ends a sentence that begins "Data blocks ".
  StatisticsByKind(Section& section, const std::string& name, const std::string& what)
      : total_(section.sum(name + ".total", "blocks", "Blocks of any kind " + what + ".")) {
    constexpr std::array<const char*, block_kind_names.size()> subjects = {
        "Data blocks ", "Counter blocks ", "MAC blocks ",
        "Tree nodes ",  "PUB blocks ",     "Shadow-table blocks "};
    for (size_t kind = 0; kind < subjects.size(); ++kind) {
      kinds_.push_back(
          section.sum(name + "." + block_kind_names[kind], "blocks", subjects[kind] + what + "."));
    }
  }

  [[nodiscard]] Statistic total() const { return total_; }

  void count(Statistics& statistics, BlockKind kind) const {
    statistics.add(kinds_[static_cast<size_t>(kind)]);
    statistics.add(total_);
  }

 private:
  Statistic total_;
  std::vector<Statistic> kinds_;
};

}  // namespace secnvm
