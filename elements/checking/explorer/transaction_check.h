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
  TransactionCheck(const Settings& run, uint64_t cores);

  // A heap whose plaintext is as it was at the last check gets the same verdict.
  void note_change(Address address);
  std::optional<CrashFailure> check(const BlockReader& plaintext, bool run_is_over);

 private:
  struct CoreHeap {
    std::unique_ptr<CrashChecker> checker;
    bool changed = true;
    CrashChecker::Verdict verdict;
  };

  std::vector<CoreHeap> heaps_;
};

}  // namespace secnvm
