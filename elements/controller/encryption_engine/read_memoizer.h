// RMCC for data blocks. A read looks its counter up in the table. If it misses and the budget
// allows, the block is written again, as any other persist, under a memoized counter (§IV-C1).
#pragma once

#include <set>

#include "encryption_engine/declarations.h"
#include "policies/memoization/memoization.h"
#include "policies/memoization/value_census.h"
#include "policies/scheme.h"

namespace secnvm::engine {

inline const MemoStatistics memo_statistics{section, "memo", "level-0"};
inline const std::vector<HitStatistics> memo_history = HitHistory::declare(section);
inline const HitStatistics memo_joint{
    section, "memo.joint",
    "at both levels, for a counter from memory: its value is memoized, and its parent's is cached "
    "or memoized"};
inline const Statistic memo_coverage = section.maximum(
    "memo.coverage", "blocks",
    "Blocks of a channel whose counter is in a level-0 group at the end, for each value there.");

class ReadMemoizer {
 public:
  ReadMemoizer(Statistics& tally, const Settings& settings, const Scheme& scheme)
      : tally_(tally),
        scheme_(scheme),
        memoization_(*scheme.counters, memo_statistics, tally, settings,
                     scheme.layout.blocks_per_page()),
        census_(*scheme.counters, scheme.layout) {}

  [[nodiscard]] uint64_t epoch() const { return memoization_.epoch(); }
  void count_access() { memoization_.count_access(); }

  bool look_up(uint64_t counter, bool from_memory) {
    const bool hit = memoization_.look_up(counter, from_memory);
    history_.record(memoization_.epoch(), hit);
    return hit;
  }

  // For a read whose counter came from memory, once that is verified (§VI).
  void count_counter_miss(bool memoized, bool check_was_late) {
    memo_joint.count(tally_, memoized && !check_was_late);
  }

  // After a miss. One read of a page at a time, since its update may relevel all the counters.
  void consider_update(Ticket read, BlockNumber data, const Block& counters) {
    const Slot slot = scheme_.layout.counter_of(data);
    if (updating_.count(slot.block) != 0 || !memoization_.wants_update(slot, counters)) return;
    updating_.insert(slot.block);
    reads_.insert(read);
  }
  // When the read is done: whether its block is to be written again.
  bool take_update(Ticket read) { return reads_.erase(read) != 0; }
  // Lets another read of this page ask for an update.
  void release_page(BlockNumber data) { updating_.erase(scheme_.layout.counter_of(data).block); }

  // A write's counter goes to a memoized value where it can. `for_read` marks an update's write.
  Raise raise(BlockNumber data, const Block& counters, bool for_read) {
    if (for_read) release_page(data);
    const Slot slot = scheme_.layout.counter_of(data);
    const auto plan = memoization_.plan(slot, counters, for_read);
    memoization_.carry_out(plan);
    census_.record(slot, counters, plan);
    return {plan.counters, plan.overflowed};
  }

  void report() const {
    history_.report(memo_history, tally_);
    memoization_.report_leakage();
    const MemoTable& table = memoization_.table();
    const uint64_t covered =
        census_.blocks_with([&](uint64_t value) { return table.has_in_a_group(value); });
    tally_.raise(memo_coverage, covered / table.values_in_groups());
  }

  void serialize(Archive& archive) { archive(memoization_, census_, history_, updating_, reads_); }

 private:
  Statistics& tally_;
  const Scheme& scheme_;
  Memoization memoization_;
  ValueCensus census_;
  HitHistory history_;
  std::set<BlockNumber> updating_;  // Counter blocks.
  std::set<Ticket> reads_;          // Those that end in an update.
};

}  // namespace secnvm::engine
