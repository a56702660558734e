// What a transactional heap holds, and the format of its undo log (SecPM §2.1).
//
// The log counts only if it carries the number of the transaction after the last committed one,
// and its checksum holds. So a torn log is ignored, and committing retires the log.
#pragma once

#include <cstdint>
#include <vector>

#include "kernel/block.h"
#include "kernel/random.h"

namespace secnvm {

// Heaps are read and written in aligned words.
inline constexpr uint64_t word_bytes = 8;
using Words = std::vector<uint64_t>;

// Offsets in the heap. Each part but the mark starts a block, whatever the block size.
namespace heap_offset {
inline constexpr uint64_t commit_record = 0;       // a word: how many transactions have committed
inline constexpr uint64_t fill_mark = word_bytes;  // a word in the same line: 1 after a fill
inline constexpr uint64_t root = max_block_bytes;  // the structure's root and its allocators
inline constexpr uint64_t log = 2 * max_block_bytes;
inline constexpr uint64_t data = 16 * 1024;
}  // namespace heap_offset

namespace undo_log {

// The words of the header. Entries follow it, each an Entry and then the old words.
enum Header : size_t { checksum, transaction, length, header_words };

inline constexpr uint64_t most_words = (heap_offset::data - heap_offset::log) / word_bytes;

struct Entry {
  uint64_t offset;
  uint64_t words;

  [[nodiscard]] uint64_t packed() const { return offset << 16 | words; }
  static Entry unpacked(uint64_t word) { return {word >> 16, word & 0xffff}; }
};

inline uint64_t checksum_of(const Words& log) {
  uint64_t sum = 0;
  for (size_t i = checksum + 1; i < log.size(); ++i) sum = Random::mix(sum + log[i] + i);
  return sum;
}

}  // namespace undo_log
}  // namespace secnvm
