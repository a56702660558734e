#include "workloads/transactions/crash_checker.h"

namespace secnvm {

CrashChecker::Verdict CrashChecker::check(const BlockReader& reader) {
  Verdict verdict;
  RecoveredHeap heap(plan_.heap, reader);
  try {
    verdict.committed = heap.word(heap_offset::commit_record);
    heap.require(verdict.committed <= transactions(),
                 "the commit record counts more transactions than the run has",
                 heap_offset::commit_record);
    verdict.rolled_back = heap.roll_back();
    replay_to(verdict.committed);
    model_->compare(heap);
  } catch (const Inconsistency& inconsistency) {
    verdict.failure = inconsistency.what();
  }
  return verdict;
}

void CrashChecker::replay_to(uint64_t committed) {
  if (committed < replayed_) {
    model_ = make_model_(plan_);
    replayed_ = 0;
  }
  for (; replayed_ < committed; ++replayed_) model_->advance();
}

std::unique_ptr<CrashChecker> make_crash_checker(const Settings& settings, uint64_t core,
                                                 uint64_t cores) {
  const std::unique_ptr<Workload> chosen = workload.make(settings);
  const auto* checkable = dynamic_cast<const CheckableWorkload*>(chosen.get());
  return checkable != nullptr ? checkable->checker(settings, core, cores) : nullptr;
}

}  // namespace secnvm
