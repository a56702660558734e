#include "policies/memoization/memoization.h"

namespace secnvm {
namespace {

const Count memo_groups{
    policy_section, "memo.groups",
    "16",           "1",
    "1024",         "Groups of consecutive counter values in each memoization table."};
const Count memo_group_size{policy_section, "memo.group_size",   "8", "1",
                            "1024",         "Values in a group."};
const Count memo_evicted_groups{policy_section, "memo.evicted_groups",
                                "16",           "0",
                                "1024",         "Evicted groups whose uses are still counted."};
const Count memo_recent_values{
    policy_section, "memo.recent_values",
    "16",           "0",
    "1024",         "Values of evicted groups that stay memoized: those last used."};
const Flag memo_update{policy_section, "memo.update", "true",
                       "Raise counters to memoized values, on writes and on reads that miss."};
const Count memo_epoch{policy_section,  "memo.epoch",
                       "1000000",       "1",
                       "1000000000000", "Reads and writes of data in a memoization epoch."};
const Share memo_budget{
    policy_section, "memo.budget",
    "1%",           "0%",
    "100%",         "Extra accesses that each table may cause, as a share of an epoch's."};
const Share memo_level1_max_budget{
    policy_section, "memo.level1.max_budget",
    "100%",         "0%",
    "100%",         "The level-1 table's budget is the smaller of this and memo.budget."};
const Count memo_free_epochs{policy_section,
                             "memo.free_epochs",
                             "0",
                             "0",
                             "1000000",
                             "The first so many epochs have no budget to keep, so that aged "
                             "counters reach the table sooner."};
const Count memo_new_group_reads{
    policy_section,
    "memo.new_group_reads",
    "2048",
    "1",
    "1000000000000",
    "So many reads in an epoch with a counter above the table bring in a new group."};
const Share memo_new_group_coverage{
    policy_section, "memo.new_group_coverage",
    "98%",          "0%",
    "100%",         "A new group starts above the counters of this share of reads."};

const bool registered = strain(memo_epoch, "100") && strain(memo_budget, "100%") &&
                        strain(memo_new_group_reads, "4") && strain(memo_pause_traffic, "25%");

constexpr uint64_t unlimited = uint64_t{1} << 62U;

// Each value has two results of AES: one for the data's pad and one for the MAC's.
Sram array_of_table(const Settings& settings) {
  constexpr uint64_t entry_bytes = 32;
  const uint64_t values =
      memo_groups(settings) * memo_group_size(settings) + memo_recent_values(settings);
  return {settings, values * entry_bytes, entry_bytes};
}

uint64_t budget_of(const Settings& settings, unsigned level, uint64_t accesses) {
  const uint64_t budget = memo_budget(settings).of(accesses);
  return level == 0 ? budget : std::min(budget, memo_level1_max_budget(settings).of(accesses));
}

}  // namespace

MemoStatistics::MemoStatistics(Section& section, const std::string& name, const std::string& level)
    : all(section, name, "in the " + level + " memoization table"),
      on_miss(section, name + ".on_miss", "in the " + level + " table for a counter from memory"),
      read_updates(section.sum(name + ".read_updates", "blocks",
                               "Blocks written because a read missed the " + level + " table.")),
      relevels(
          section.sum(name + ".relevels", "events",
                      "Overflows that gave a block's " + level + " counters a memoized value.")),
      budget_spent(section.sum(name + ".budget_spent", "blocks",
                               "Accesses charged to the " + level + " table's budget.")),
      beyond_budget(
          section.sum(name + ".beyond_budget", "blocks",
                      "Extra accesses of " + level + " updates for which no budget was left.")),
      new_groups(section.sum(name + ".new_groups", "groups",
                             "Groups put into the " + level + " table for high counters.")),
      pauses(section.sum(name + ".pauses", "epochs",
                         "Epochs in which overflows paused the " + level + " table's updates.")),
      largest_counter(section.maximum(
          name + ".largest_counter", "count",
          "The largest " + level + " counter that a read or a write has used, warm-up included.")) {
}

Memoization::Memoization(const Counters& counters, const MemoStatistics& statistics, Tally tally,
                         const Settings& settings, uint64_t blocks_covered, unsigned level)
    : counters_(counters),
      statistics_(statistics),
      tally_(std::move(tally)),
      updates_(memo_update(settings)),
      epoch_length_(memo_epoch(settings)),
      budget_per_epoch_(budget_of(settings, level, epoch_length_)),
      free_epochs_(memo_free_epochs(settings)),
      blocks_covered_(blocks_covered),
      new_group_reads_(memo_new_group_reads(settings)),
      new_group_coverage_(memo_new_group_coverage(settings)),
      array_(array_of_table(settings)),
      table_({memo_groups(settings), memo_group_size(settings), memo_evicted_groups(settings),
              memo_recent_values(settings)},
             counters.lowest_initial()),
      monitor_(table_.largest()),
      watch_(settings, epoch_length_, level == 0 && updates_ && counters.format().can_overflow()),
      budget_(free_epochs_ > 0 ? unlimited : budget_per_epoch_) {}

void Memoization::count_access() {
  if (++accesses_ < epoch_length_) return;
  accesses_ = 0;
  if (epoch_ == free_epochs_) budget_ = 0;
  ++epoch_;
  budget_ += budget_per_epoch_;
  budget_ran_out_ = has_new_group_ = false;
  watch_.end_epoch();
  table_.reselect();
  monitor_ = HighCounterMonitor(table_.largest());
}

void Memoization::observe(uint64_t counter) {
  system_maximum_ = std::max(system_maximum_, counter);
  tally_.raise(statistics_.largest_counter, system_maximum_);
}

bool Memoization::look_up(uint64_t counter, bool missed) {
  const bool hit = table_.look_up(counter);
  statistics_.all.count(tally_, hit);
  tally_.add(energy::arrays, array_.access);
  if (missed) statistics_.on_miss.count(tally_, hit);
  observe(counter);
  if (has_new_group_) return hit;

  monitor_.observe(counter);
  if (monitor_.reads_above_table() >= new_group_reads_) {
    // So the largest counter in the system still grows by one at a time (§IV-D2).
    table_.insert(std::min(monitor_.start_above(new_group_coverage_), system_maximum_));
    tally_.add(statistics_.new_groups);
    has_new_group_ = true;
  }
  return hit;
}

// Every counter of the block goes to the nearest memoized value above them all.
std::optional<Memoization::Plan> Memoization::relevel(const CounterFormat& format,
                                                      const Block& counters) const {
  const std::optional<uint64_t> target = table_.next_above(format.largest(counters));
  if (!target) return {};
  Plan plan{{counters, true}, *target, true};
  plan.cost = plan.overflow_accesses = 2 * (blocks_covered_ - 1);
  format.level(plan.counters, *target);
  return plan;
}

// Empty if the table has no value that is high enough.
std::optional<Memoization::Plan> Memoization::aim_at_table(Slot slot, const Block& stored) const {
  const std::optional<uint64_t> target = table_.next_above(counters_.value(slot, stored));
  if (!target) return {};
  Plan plan{{counters_.opened(slot.block, stored)}, *target};
  const CounterFormat& format = counters_.format_of(slot.block);
  if (format.try_raise(plan.counters, slot.index, *target)) return plan;
  return relevel(format, plan.counters);
}

// Each of the other blocks whose counter changes is read and written.
uint64_t Memoization::overflow_cost(Slot slot, const Block& stored, const Block& after) const {
  uint64_t accesses = 0;
  for (Slot other{slot.block, 0}; other.index < blocks_covered_; ++other.index) {
    const bool changed = counters_.value(other, stored) != counters_.value(other, after);
    if (changed && other.index != slot.index) accesses += 2;
  }
  return accesses;
}

bool Memoization::wants_update(Slot slot, const Block& stored) {
  if (!updates_ || budget_ran_out_ || watch_.paused()) return false;
  const std::optional<Plan> aimed = aim_at_table(slot, stored);
  // A relevel goes above the block's own largest. Only a write-back may take a counter higher than
  // any has been, or 2^56 would be reached with fewer of them than in SGX (§IV-D2).
  if (!aimed || aimed->value > system_maximum_) return false;
  budget_ran_out_ = 1 + aimed->cost > budget_;
  return !budget_ran_out_;
}

Memoization::Plan Memoization::plan(Slot slot, const Block& stored, bool for_read) const {
  Plan baseline{counters_.incremented(slot, stored)};
  baseline.value = counters_.value(slot, baseline.counters);
  if (!updates_) return baseline;
  baseline.for_read = for_read;
  if (baseline.overflowed)
    baseline.overflow_accesses = overflow_cost(slot, stored, baseline.counters);
  const bool stopped = watch_.paused() || (budget_ran_out_ && !baseline.overflowed);
  if (stopped && !for_read) return baseline;

  const uint64_t anyway = baseline.overflow_accesses;
  baseline.cost = for_read ? 1 + anyway : 0;
  std::optional<Plan> aimed = aim_at_table(slot, stored);
  if (!aimed) return baseline;
  // Morphable's overflow of one set may reach the table by itself, at half the cost of a relevel.
  if (baseline.overflowed && anyway < aimed->overflow_accesses &&
      table_.has_in_a_group(baseline.value)) {
    return baseline;
  }
  aimed->for_read = for_read;
  aimed->cost = for_read ? 1 + aimed->cost : aimed->cost - std::min(anyway, aimed->cost);
  // A block that overflows in any case is relevelled, whatever is left of the budget (§IV-C2).
  baseline.fell_back = aimed->cost > budget_ && !baseline.overflowed;
  return baseline.fell_back ? baseline : *aimed;
}

void Memoization::carry_out(const Plan& plan) {
  const uint64_t covered = std::min(plan.cost, budget_);
  budget_ -= covered;
  budget_ran_out_ |= plan.fell_back || covered < plan.cost;
  observe(plan.value);
  // Free epochs crowd together the overflows that a budget would spread over many more.
  if (epoch_ > free_epochs_ && watch_.count_overflow(plan.overflow_accesses)) {
    tally_.add(statistics_.pauses);
  }
  tally_.add(statistics_.budget_spent, covered);
  tally_.add(statistics_.beyond_budget, plan.cost - covered);
  if (plan.relevelled) tally_.add(statistics_.relevels);
  if (!plan.for_read) return;
  tally_.add(statistics_.read_updates);
  read_update_.fire();
}

}  // namespace secnvm
