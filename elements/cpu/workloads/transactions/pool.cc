#include "workloads/transactions/pool.h"

#include "workloads/permutation.h"

namespace secnvm {
namespace {

// The header's fields. A free slot's first word leads to the next.
constexpr uint64_t handed_out = 0;
constexpr uint64_t first_free = word_bytes;

}  // namespace

uint64_t Pool::allocate(Transaction& transaction) const {
  if (const uint64_t slot = transaction.read(header + first_free); slot != 0) {
    const uint64_t next = transaction.follow(slot, 0);
    transaction.preload(next, slot_bytes);
    transaction.write(header + first_free, next);
    transaction.claim_unused(slot + word_bytes, slot_bytes - word_bytes);
    return slot;
  }
  const uint64_t count = transaction.read(header + handed_out);
  ensure(count < slots, "a pool has room for the whole key range");
  transaction.write(header + handed_out, count + 1);
  transaction.claim_unused(slot(count), slot_bytes);
  return slot(count);
}

void Pool::release(Transaction& transaction, uint64_t slot) const {
  transaction.write(slot, transaction.read(header + first_free));
  transaction.write(header + first_free, slot);
}

void Pool::shuffle(Transaction& transaction, uint64_t count, Random random) const {
  const Permutation order(count, random);
  transaction.write(header + handed_out, count);
  for (uint64_t i = 0; i < count; ++i) release(transaction, slot(order.forward(i)));
}

PoolAudit::PoolAudit(const Pool& pool, RecoveredHeap& heap)
    : pool_(pool), heap_(heap), handed_out_(heap.word(pool.header + handed_out)) {
  heap.require(handed_out_ <= pool.slots, "the allocator counts more slots than it has",
               pool.header);
}

void PoolAudit::claim(uint64_t slot) {
  const uint64_t distance = slot - pool_.begin;
  const uint64_t number = distance / pool_.run_stride * pool_.run_slots +
                          distance % pool_.run_stride / pool_.slot_bytes;
  heap_.require(slot >= pool_.begin && number < handed_out_ && slot == pool_.slot(number),
                "a pointer leads to no allocated slot", slot);
  heap_.require(claimed_.insert(slot).second, "a slot is reached twice", slot);
}

void PoolAudit::finish() {
  for (uint64_t slot = heap_.word(pool_.header + first_free); slot != 0; slot = heap_.word(slot)) {
    claim(slot);
  }
  heap_.require(claimed_.size() == handed_out_, "the allocator has leaked a slot", pool_.header);
}

}  // namespace secnvm
