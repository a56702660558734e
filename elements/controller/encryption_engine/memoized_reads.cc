// The read side of RMCC. A read looks its counter up in the table. If it misses and the budget
// allows, the block is written again, as any other persist, under a memoized counter (§IV-C1).
#include "encryption_engine/encryption_engine.h"

namespace secnvm::engine {

bool EncryptionEngine::look_up_pad(Read& read, const CounterValue& value) {
  if (!memoization_) return false;
  const bool hit = memoization_->look_up(read.counter, value.missed);
  hit_history_.record(memoization_->epoch(), hit);

  Page& page = page_of(read.block);
  if (hit || page.raising || page.overflowed || blocks_.at(read.block).newest_write) return hit;
  page.raising = read.raises_counter = memoization_->wants_update(
      scheme_.layout.counter_of(read.block), page.counters.value_or(value.counters));
  return false;
}

// Not if a write has come meanwhile, and never for data that may be forged.
void EncryptionEngine::write_to_raise_counter(const Read& read) {
  if (blocks_.at(read.block).newest_write || failures_ > 0) {
    page_of(read.block).raising = false;
    return;
  }
  enqueue({Write::Purpose::memoization, {}, read.block, arriving_epoch_, {}, read.contents});
}

void EncryptionEngine::report_memoization(Report& report) {
  if (!memoization_) return;
  hit_history_.report(memo_history, tally());
  if (!scheme_.counters->aged()) {
    report.warnings.emplace_back(
        "All counters started at zero, which flatters memoization; see counters.age.");
  } else if (memoization_->updates() &&
             !hit_history_.has_levelled_off(memo_statistics.all, tally())) {
    report.warnings.emplace_back(
        "The memoization table had not reached a steady state; see memo.from_epoch*.hit_rate, and "
        "raise workload.warmup.");
  }
}

}  // namespace secnvm::engine
