// A persistent allocator of equal slots: a free list, and a count of the slots ever handed out.
// Both change inside the transaction, so a crash leaks nothing. All zeros is the empty pool.
#pragma once

#include <unordered_set>

#include "workloads/transactions/recovered_heap.h"
#include "workloads/transactions/transaction.h"

namespace secnvm {

struct Pool {
  static constexpr uint64_t header_bytes = 2 * word_bytes;

  uint64_t header;
  uint64_t begin;
  uint64_t slot_bytes;
  uint64_t slots;
  // The slots lie in runs of so many, which start `run_stride` bytes apart.
  uint64_t run_slots;
  uint64_t run_stride;

  // The slot holds anything. A transaction must not allocate after it has released, since what a
  // new slot held is not logged.
  uint64_t allocate(Transaction& transaction) const;
  void release(Transaction& transaction, uint64_t slot) const;
  // Of an empty pool: hands out its first `count` slots in random order, as after long use.
  void shuffle(Transaction& transaction, uint64_t count, Random random) const;

  [[nodiscard]] uint64_t slot(uint64_t number) const {
    return begin + number / run_slots * run_stride + number % run_slots * slot_bytes;
  }
};

// Checks that each slot ever handed out is either in use once, or free. No walk that claims the
// slots it visits can loop.
class PoolAudit {
 public:
  PoolAudit(const Pool& pool, RecoveredHeap& heap);

  void claim(uint64_t slot);
  // After every slot in use is claimed.
  void finish();

 private:
  const Pool& pool_;
  RecoveredHeap& heap_;
  uint64_t handed_out_;
  std::unordered_set<uint64_t> claimed_;
};

}  // namespace secnvm
