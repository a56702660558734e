// Holds each core's recovered heap to the transactions that it had committed.
#pragma once

#include <optional>
#include <vector>

#include "explorer/diagnosis.h"
#include "workloads/transactions/crash_checker.h"

namespace secnvm {

class TransactionCheck {
 public:
  // It has nothing to check for a workload without transactions.
  TransactionCheck(const Settings& run, uint64_t cores) {
    for (uint64_t core = 0; core < cores; ++core) {
      std::unique_ptr<CrashChecker> checker = make_crash_checker(run, core, cores);
      if (checker) heaps_.push_back({std::move(checker), true, {}});
    }
  }

  // A heap whose plaintext is as it was at the last check gets the same verdict.
  void note_change(Address address) {
    for (CoreHeap& heap : heaps_) heap.changed |= heap.checker->heap().contains(address);
  }

  std::optional<CrashFailure> check(const BlockReader& plaintext, bool run_is_over) {
    for (size_t core = 0; core < heaps_.size(); ++core) {
      CoreHeap& heap = heaps_[core];
      if (std::exchange(heap.changed, false)) heap.verdict = heap.checker->check(plaintext);
      std::string problem = heap.verdict.failure;
      // The oracle vouches for the commit record, unless its writes never reached the controller.
      if (problem.empty() && run_is_over &&
          heap.verdict.committed != heap.checker->transactions()) {
        problem = "only " + std::to_string(heap.verdict.committed) + " of the run's " +
                  std::to_string(heap.checker->transactions()) +
                  " transactions are durable at its end";
      }
      if (problem.empty()) continue;
      return CrashFailure{"transaction",
                          "in the heap of core " + std::to_string(core) + ", " + problem};
    }
    return {};
  }

 private:
  struct CoreHeap {
    std::unique_ptr<CrashChecker> checker;
    bool changed = true;
    CrashChecker::Verdict verdict;
  };

  std::vector<CoreHeap> heaps_;
};

}  // namespace secnvm
