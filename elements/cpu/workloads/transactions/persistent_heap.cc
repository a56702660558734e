#include "workloads/transactions/persistent_heap.h"

#include "workloads/instruction_counts.h"

namespace secnvm {
namespace {

using Kind = Operation::Kind;

// Cuts a range as a copy with 32-byte vector registers would, so that no piece crosses a line.
template <class Visit>
void for_each_piece(uint64_t offset, size_t words, Visit visit) {
  constexpr uint64_t vector_bytes = 32;
  const uint64_t end = offset + words * word_bytes;
  for (uint64_t at = offset; at < end;) {
    const uint64_t next = std::min(end, (at / vector_bytes + 1) * vector_bytes);
    visit(at, (at - offset) / word_bytes, next - at);
    at = next;
  }
}

}  // namespace

void PersistentHeap::load(uint64_t offset, uint64_t* words, size_t count) {
  static constexpr std::array<uint8_t, max_block_bytes> zeros{};
  for_each_piece(offset, count, [&](uint64_t at, size_t word, size_t size) {
    const uint8_t* block = image_.find({at / heap_.block_bytes()});
    const uint8_t* bytes = (block != nullptr ? block : zeros.data()) + at % heap_.block_bytes();
    std::memcpy(words + word, bytes, size);
    access(Kind::load, at, bytes, size);
  });
}

void PersistentHeap::store(uint64_t offset, const uint64_t* words, size_t count) {
  for_each_piece(offset, count, [&](uint64_t at, size_t word, size_t size) {
    const uint64_t line = at / heap_.block_bytes();
    uint8_t* bytes = image_.touch({line}) + at % heap_.block_bytes();
    std::memcpy(bytes, words + word, size);
    access(Kind::store, at, bytes, size);
    if (unflushed_.empty() || unflushed_.back() != line) unflushed_.push_back(line);
  });
}

void PersistentHeap::persist() {
  for (const uint64_t line : unflushed_) {
    compute(instructions_per::access);
    batch_.add(Kind::flush, heap_.address(line * heap_.block_bytes()));
  }
  unflushed_.clear();
  batch_.add(Kind::fence);
}

void PersistentHeap::access(Kind kind, uint64_t offset, const uint8_t* bytes, size_t size) {
  ensure(offset + size <= heap_.bytes(), "a workload stays in its heap");
  compute(instructions_per::access);
  Operation& operation =
      batch_.add(kind, heap_.address(offset), static_cast<uint32_t>(size), bytes);
  operation.dependent = std::exchange(dependent_, false);
}

}  // namespace secnvm
