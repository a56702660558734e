// Random enqueues and dequeues on a ring of contiguous slots (SecPM §4.1).
#include <deque>

#include "workloads/transactions/transaction_workload.h"

namespace secnvm::structures::queue {
namespace {

// How many items have ever left, and ever entered.
constexpr uint64_t head_at = heap_offset::root;
constexpr uint64_t tail_at = heap_offset::root + word_bytes;

uint64_t offset_of(const Plan& plan, uint64_t position) {
  return heap_offset::data + position % plan.capacity() * plan.slot_bytes;
}

// The tag to enqueue, or nothing for a dequeue.
std::optional<uint64_t> draw_request(const Plan& plan, Random& random, uint64_t length) {
  const bool dequeue = happens(plan.deletes, random);
  if (length == plan.capacity() || (dequeue && length > 0)) return std::nullopt;
  return random.next() | 1;
}

class Queue {
 public:
  explicit Queue(const Plan& plan) : plan_(plan), random_(plan.random) {}

  void execute(Transaction& transaction) {
    const uint64_t head = transaction.read(head_at);
    const uint64_t tail = transaction.read(tail_at);
    if (const std::optional<uint64_t> tag = draw_request(plan_, random_, tail - head)) {
      transaction.claim_unused(offset_of(plan_, tail), plan_.slot_bytes);
      transaction.write(offset_of(plan_, tail), plan_.payload(*tag));
      transaction.write(tail_at, tail + 1);
    } else {
      Words item(plan_.payload_bytes / word_bytes);
      transaction.follow(offset_of(plan_, head), item);
      transaction.write(head_at, head + 1);
    }
  }

  void serialize(Archive& archive) { archive(random_); }

 private:
  Plan plan_;
  Random random_;
};

class QueueModel : public Model {
 public:
  explicit QueueModel(const Plan& plan) : plan_(plan), random_(plan.random) {}

  void advance() override {
    if (const std::optional<uint64_t> tag = draw_request(plan_, random_, tags_.size())) {
      tags_.push_back(*tag);
    } else {
      tags_.pop_front();
      ++dequeued_;
    }
  }

  void compare(RecoveredHeap& heap) const override {
    uint64_t position = heap.word(head_at);
    heap.require(position == dequeued_, "the head is not where the committed dequeues left it",
                 head_at);
    heap.require(heap.word(tail_at) - position == tags_.size(),
                 "the tail is not where the committed enqueues left it", tail_at);
    for (const uint64_t tag : tags_) plan_.require_payload(heap, offset_of(plan_, position++), tag);
  }

 private:
  Plan plan_;
  Random random_;
  std::deque<uint64_t> tags_;
  uint64_t dequeued_ = 0;
};

const bool registered = workload.add<TransactionWorkload<Queue, QueueModel>>(
    "queue", "Enqueues and dequeues on a ring. A stand-in for SecPM's queue.");

}  // namespace
}  // namespace secnvm::structures::queue
