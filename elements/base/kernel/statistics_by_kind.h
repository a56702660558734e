// A family of counters: NAME.data, NAME.counter, ..., and NAME.total.
#pragma once

#include <array>
#include <memory>

#include "kernel/block_kind.h"
#include "kernel/section.h"

namespace secnvm {

class StatisticForEachKind {
 public:
  explicit StatisticForEachKind(const std::function<Statistic(const BlockKindNames&)>& declare) {
    for_every_block_kind([all = all_, declare](BlockKind kind) {
      (*all)[static_cast<size_t>(kind)] = declare(block_kinds().at(kind));
    });
  }
  Statistic operator[](BlockKind kind) const { return (*all_)[static_cast<size_t>(kind)]; }

 private:
  using All = std::array<Statistic, max_block_kinds>;
  std::shared_ptr<All> all_ = std::make_shared<All>();
};

class StatisticsByKind {
 public:
  // `what` ends a sentence that begins "Data blocks ".
  StatisticsByKind(Section& section, const std::string& name, const std::string& what)
      : total_(section.sum(name + ".total", "blocks", "Blocks of any kind " + what + ".")),
        kinds_([&section, name, what](const BlockKindNames& kind) {
          return section.sum(name + "." + kind.name, "blocks", kind.plural + " " + what + ".");
        }) {}

  [[nodiscard]] Statistic total() const { return total_; }

  void count(Statistics& statistics, BlockKind kind) const {
    statistics.add(kinds_[kind]);
    statistics.add(total_);
  }

 private:
  Statistic total_;
  StatisticForEachKind kinds_;
};

}  // namespace secnvm
