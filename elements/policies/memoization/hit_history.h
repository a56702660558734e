// A memoization table's hit rate over time, warm-up included, in spans that double in length.
#pragma once

#include <array>
#include <string>
#include <vector>

#include "kernel/section.h"
#include "kernel/tally.h"

namespace secnvm {

struct HitStatistics {
  HitStatistics(Section& section, const std::string& name, const std::string& which)
      : lookups(section.sum(name + ".lookups", "pads", "Lookups " + which + ".")),
        hits(section.sum(name + ".hits", "pads", "Hits " + which + ".")) {
    section.ratio(name + ".hit_rate", "fraction", "Hits over lookups " + which + ".", hits,
                  lookups);
  }

  void count(const Tally& tally, bool hit) const {
    tally.add(lookups);
    tally.add(hits, hit ? 1 : 0);
  }

  Statistic lookups;
  Statistic hits;
};

class HitHistory {
 public:
  static constexpr size_t spans = 14;

  static std::vector<HitStatistics> declare(Section& section) {
    std::vector<HitStatistics> statistics;
    for (size_t span = 0; span < spans; ++span) {
      const std::string first = std::to_string(uint64_t{1} << span);
      const std::string last = std::to_string((uint64_t{2} << span) - 1);
      statistics.emplace_back(section, "memo.from_epoch" + first,
                              "in the level-0 table from epoch " + first +
                                  (span + 1 < spans ? " to " + last : " on") +
                                  ", warm-up included");
    }
    return statistics;
  }

  // The first epoch is number 1.
  void record(uint64_t epoch, bool hit) {
    Span& span = spans_[std::min<size_t>(63 - __builtin_clzll(epoch), spans - 1)];
    ++span.lookups;
    span.hits += hit ? 1 : 0;
  }

  void report(const std::vector<HitStatistics>& statistics, Statistics& tally) const {
    for (size_t span = 0; span < spans; ++span) {
      tally.add(statistics[span].lookups, spans_[span].lookups);
      tally.add(statistics[span].hits, spans_[span].hits);
    }
  }

 private:
  struct Span {
    uint64_t lookups = 0;
    uint64_t hits = 0;
  };

  std::array<Span, spans> spans_{};
};

}  // namespace secnvm
