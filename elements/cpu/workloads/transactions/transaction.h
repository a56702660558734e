// Durable transactions over an undo log, in SecPM's three stages: prepare, mutate, commit.
//
// A structure first works out its changes, which wait in a volatile write set. That lets one
// fence cover the whole log. Offsets stand for pointers, and 0 for null.
#pragma once

#include "workloads/transactions/persistent_heap.h"

namespace secnvm {

class Transaction {
 public:
  Transaction(const Heap& heap, bool logs_unused) : memory_(heap), logs_unused_(logs_unused) {}

  // A word whose place is known without loading anything.
  uint64_t read(uint64_t offset);
  // A field of an object that a loaded pointer leads to.
  uint64_t follow(uint64_t object, uint64_t field);
  // A payload that this transaction has not written.
  void read(uint64_t offset, Words& words) { memory_.load(offset, words.data(), words.size()); }
  void follow(uint64_t offset, Words& words);

  void write(uint64_t offset, uint64_t value);
  void write(uint64_t offset, const Words& words);
  // These bytes held nothing when the transaction began, so their old values need no log.
  void claim_unused(uint64_t offset, uint64_t bytes) {
    if (!logs_unused_) unused_.push_back({offset, offset + bytes});
  }

  void compute(uint64_t instructions) { memory_.compute(instructions); }

  // Makes the writes durable, fills the empty batch, and begins the next transaction.
  void commit(Batch& batch);
  void serialize(Archive& archive) { archive(memory_, committed_); }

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

  std::vector<Write>::iterator first_write_from(uint64_t offset);
  void prepare();
  void mutate();

  PersistentHeap memory_;
  bool logs_unused_;
  uint64_t committed_ = 0;
  std::vector<Write> writes_;  // by offset
  std::vector<Range> unused_;
  uint64_t followed_ = 0;
  Words buffer_;
};

}  // namespace secnvm
