#include "explorer/transaction_check.h"

namespace secnvm {

TransactionCheck::TransactionCheck(const Settings& run, uint64_t cores) {
  for (uint64_t core = 0; core < cores; ++core) {
    std::unique_ptr<CrashChecker> checker = make_crash_checker(run, core, cores);
    if (checker) heaps_.push_back({std::move(checker), true, {}});
  }
}

void TransactionCheck::note_change(Address address) {
  for (CoreHeap& heap : heaps_) heap.changed |= heap.checker->heap().contains(address);
}

std::optional<CrashFailure> TransactionCheck::check(const BlockReader& plaintext,
                                                    bool run_is_over) {
  for (size_t core = 0; core < heaps_.size(); ++core) {
    CoreHeap& heap = heaps_[core];
    if (std::exchange(heap.changed, false)) heap.verdict = heap.checker->check(plaintext);
    std::string problem = heap.verdict.failure;
    // The oracle vouches for the commit record, unless its writes never reached the controller.
    if (problem.empty() && run_is_over && heap.verdict.committed != heap.checker->transactions()) {
      problem = "only " + std::to_string(heap.verdict.committed) + " of the run's " +
                std::to_string(heap.checker->transactions()) +
                " transactions are durable at its end";
    }
    if (problem.empty()) continue;
    CrashFailure failure;
    failure.check = "transaction";
    failure.reason = "in the heap of core " + std::to_string(core) + ", " + problem;
    return failure;
  }
  return {};
}

}  // namespace secnvm
