// RMCC for one level of counters: its table, and the memoization-aware update (§IV-B, §IV-C) that
// steers counters into the table, within a budget of extra memory accesses.
//
// Where the paper is silent:
// - An epoch's accesses are the reads and writes of data at the controller. Uses count from zero in
//   each epoch, and at most one group is new in it, since reselection leaves one place.
// - The budget pays for the write that a read causes, and for a read and a write of each block that
//   a relevel changes beyond the baseline's overflow. It does not pay for counter blocks that turn
//   dirty, or for an overflow that a jump brings forward.
// - It is spent once an update costs more than is left. For the rest of the epoch only a write that
//   overflows anyway aims at the table, and what that adds is memo.beyond_budget.
// - An overflow relevels the whole counter block, unless Morphable's overflow of one set reaches a
//   memoized value by itself.
// - A read's update at level 1 writes back the counter block, which raises its parent's counter.
// - No group starts above the largest counter (§IV-D2). Nor does a read ask for an update that
//   would raise that, since it would bring 2^56 nearer with no write-back.
#pragma once

#include "kernel/mechanism.h"
#include "layout/on_chip/sram.h"
#include "policies/counters/counters.h"
#include "policies/memoization/high_counter_monitor.h"
#include "policies/memoization/hit_history.h"
#include "policies/memoization/memo_table.h"
#include "policies/memoization/overflow_watch.h"

namespace secnvm {

struct MemoStatistics {
  MemoStatistics(Section& section, const std::string& name, const std::string& level);

  HitStatistics all;
  HitStatistics on_miss;
  Statistic read_updates;
  Statistic relevels;
  Statistic budget_spent;
  Statistic beyond_budget;
  Statistic new_groups;
  Statistic pauses;
  Statistic largest_counter;
};

class Memoization {
 public:
  struct Plan : Raise {
    uint64_t value = 0;  // The counter's new one.
    bool relevelled = false;
    bool for_read = false;
    uint64_t cost = 0;               // Accesses that there would not be without memoization.
    bool fell_back = false;          // For want of budget.
    uint64_t overflow_accesses = 0;  // Whether or not they are part of the cost.
  };

  // An overflow of `counters`, which are at that level of the tree, rewrites `blocks_covered`
  // blocks. The first two must outlive it.
  Memoization(const Counters& counters, const MemoStatistics& statistics, Tally tally,
              const Settings& settings, uint64_t blocks_covered, unsigned level = 0);

  // Epochs are counted in reads and writes of data.
  void count_access();
  // For a read. `missed` says that the counter had to come from memory.
  bool look_up(uint64_t counter, bool missed);
  // After a lookup that missed: whether the block is to be written, only to raise its counter.
  bool wants_update(Slot slot, const Block& stored);

  // How a write raises its counter. `for_read` says that wants_update() asked for it.
  [[nodiscard]] Plan plan(Slot slot, const Block& stored, bool for_read) const;
  void carry_out(const Plan& plan);

  [[nodiscard]] uint64_t epoch() const { return epoch_; }
  MemoTable& table() { return table_; }
  [[nodiscard]] const MemoTable& table() const { return table_; }
  // Once, when the run ends.
  void report_leakage() const { tally_.add(energy::leakage_power, array_.leakage); }

  void serialize(Archive& archive) {
    archive(table_, monitor_, watch_, epoch_, accesses_, budget_, budget_ran_out_, has_new_group_,
            system_maximum_);
  }

 private:
  [[nodiscard]] std::optional<Plan> aim_at_table(Slot slot, const Block& stored) const;
  [[nodiscard]] std::optional<Plan> relevel(const CounterFormat& format,
                                            const Block& counters) const;
  [[nodiscard]] uint64_t overflow_cost(Slot slot, const Block& stored, const Block& after) const;
  void observe(uint64_t counter);

  const Counters& counters_;
  const MemoStatistics& statistics_;
  const Tally tally_;
  Mechanism read_update_{"counter raised by a read"};
  const bool updates_;
  const uint64_t epoch_length_;
  const uint64_t budget_per_epoch_;
  const uint64_t free_epochs_;
  const uint64_t blocks_covered_;
  const uint64_t new_group_reads_;
  const Fraction new_group_coverage_;
  const Sram array_;

  MemoTable table_;
  HighCounterMonitor monitor_;
  OverflowWatch watch_;
  uint64_t epoch_ = 1;
  uint64_t accesses_ = 0;
  uint64_t budget_;
  bool budget_ran_out_ = false;
  bool has_new_group_ = false;
  uint64_t system_maximum_ = 0;  // The paper's Observed System Max.
};

}  // namespace secnvm
