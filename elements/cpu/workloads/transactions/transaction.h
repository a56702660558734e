// Durable transactions over an undo log, in SecPM's three stages: prepare, mutate, commit.
//
// A structure first works out its changes, which wait in a volatile write set. That lets one
// fence cover the whole log. Offsets stand for pointers, and 0 for null.
//
// Each stage ends by flushing every line that it stored to, once, and a fence. Memory that held
// nothing is not logged, unless workload.log_unused is set. So an insert writes its payload once,
// an update writes it to the log too, and a delete writes none.
#pragma once

#include "workloads/transactions/persistent_heap.h"

namespace secnvm {

class Transaction {
 public:
  // As for a HeapImage.
  Transaction(const Plan& plan, uint64_t dense_bytes)
      : memory_(plan, dense_bytes),
        log_ring_(plan.log_ring),
        logs_unused_(plan.logs_unused),
        payload_(plan.payload_bytes / word_bytes) {}

  PersistentHeap& memory() { return memory_; }

  // Between transactions. The words that `build` reads and writes are those of the heap's image,
  // with no write set, no log and no operations.
  template <class Build>
  void directly(Build build) {
    direct_ = true;
    build();
    direct_ = false;
  }

  // A word whose place is known without loading anything.
  [[gnu::always_inline]] uint64_t read(uint64_t offset) {
    return direct_ ? memory_.image().word(offset) : read_through_write_set(offset);
  }
  // A field of an object that a loaded pointer leads to.
  [[gnu::always_inline]] uint64_t follow(uint64_t object, uint64_t field) {
    if (!direct_ && std::exchange(followed_, object) != object) memory_.await_loads();
    return read(object + field);
  }
  // Only for the computer's own caches: the object will soon be read.
  void preload(uint64_t object, uint64_t bytes) { memory_.image().preload(object, bytes); }
  // A payload that this transaction has not written.
  void read(uint64_t offset, Words& words) { memory_.load(offset, words.data(), words.size()); }
  void follow(uint64_t offset, Words& words);

  void write(uint64_t offset, uint64_t value);
  void write(uint64_t offset, const Words& words);
  void write_payload(uint64_t offset, uint64_t tag);
  // These bytes held nothing when the transaction began, so their old values need no log.
  void claim_unused(uint64_t offset, uint64_t bytes) {
    if (!logs_unused_ && !direct_) unused_.push_back({offset, offset + bytes});
  }

  void compute(uint64_t instructions) {
    if (!direct_) memory_.compute(instructions);
  }

  // Makes the writes durable, fills the empty batch, and begins the next transaction.
  void commit(Batch& batch);
  void serialize(Archive& archive) { archive(memory_, committed_, log_end_); }

 private:
  struct Write {
    uint64_t offset;
    uint64_t value;
    bool logged;
  };
  struct Range {
    uint64_t begin;
    uint64_t end;
  };

  uint64_t read_through_write_set(uint64_t offset);
  std::vector<Write>::iterator first_write_from(uint64_t offset);
  [[nodiscard]] bool needs_log(uint64_t offset) const;
  // Gives the offset of the log, which `retire` takes.
  uint64_t prepare();
  void mutate();
  void retire(uint64_t log_at);

  PersistentHeap memory_;
  std::optional<LogRing> log_ring_;
  bool logs_unused_;
  bool direct_ = false;
  uint64_t committed_ = 0;
  uint64_t log_end_ = 0;
  std::vector<Write> writes_;  // by offset
  std::vector<Range> unused_;
  uint64_t followed_ = 0;
  Words buffer_;
  Words payload_;
};

}  // namespace secnvm
