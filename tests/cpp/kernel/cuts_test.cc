#include "kernel/cuts.h"

#include <gtest/gtest.h>

#include "conductor/mark_count.h"
#include "kernel/section.h"

namespace secnvm::test {
namespace {

Section cut_section;
const Statistic cut_events = cut_section.sum("cut.events", "events", "");
const Statistic cut_time = cut_section.elapsed("cut.time", "");
const Statistic cut_level = cut_section.maximum("cut.level", "events", "");

using Column = std::vector<uint64_t>;

Statistics statistics_at(uint64_t events, uint64_t time = 0) {
  Statistics statistics;
  statistics.add(cut_events, events);
  statistics.raise(cut_time, time);
  statistics.raise(cut_level, events);
  return statistics;
}

TEST(Cuts, BatchesAreDifferencesAndTheLastRunsOnToTheTotal) {
  Cuts cuts;
  for (const uint64_t events : {3, 10, 12}) cuts.keep(statistics_at(events));
  const BatchColumns batches = cuts.batches(statistics_at(15));
  EXPECT_EQ(batches.at("cut.events"), (Column{3, 7, 5}));
  EXPECT_EQ(batches.count("cut.level"), 0U);
}

TEST(Cuts, UnitsAddTheirCountsButShareTheirTime) {
  Cuts one;
  for (const uint64_t step : {1, 2}) one.keep(statistics_at(step, 100 * step));
  Cuts both = one;
  both.combine(one);
  const BatchColumns batches = both.batches(statistics_at(4, 200));
  EXPECT_EQ(batches.at("cut.events"), (Column{2, 2}));
  EXPECT_EQ(batches.at("cut.time"), (Column{100, 100}));
}

TEST(Cuts, FortyBecomeTwentyOfTwiceTheLength) {
  Cuts cuts;
  for (uint64_t events = 1; events <= 40; ++events) cuts.keep(statistics_at(events));
  EXPECT_EQ(cuts.batches(statistics_at(40)).at("cut.events"), Column(20, 2));
}

TEST(MarkCount, ACutWaitsForTheSlowestFrontEndThatStillRuns) {
  MarkCount marks;
  marks.start(2);
  marks.pass(0);
  marks.pass(0);
  EXPECT_FALSE(marks.take_due_cut());
  marks.pass(1);
  EXPECT_TRUE(marks.take_due_cut());
  EXPECT_FALSE(marks.take_due_cut());
  marks.finish(1);
  EXPECT_TRUE(marks.take_due_cut());
  marks.finish(0);
  EXPECT_FALSE(marks.take_due_cut());
}

}  // namespace
}  // namespace secnvm::test
