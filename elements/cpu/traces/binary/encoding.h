// The layout of the binary trace, which its writer and its reader share. docs/workloads.md draws
// it.
#pragma once

#include <zlib.h>

#include <cstdint>
#include <string_view>

namespace secnvm::binary_trace {

inline constexpr std::string_view magic = "\x89SECNVM\n";
inline constexpr uint32_t version = 2;

// Offsets in the file's header. Every version keeps the magic and the version where they are.
inline constexpr size_t version_at = 8;
inline constexpr size_t flags_at = 12;
inline constexpr size_t recording_at = 16;
inline constexpr size_t thread_at = 24;
inline constexpr size_t header_bytes = 28;
inline constexpr uint32_t virtual_flag = 1;
inline constexpr uint32_t below_caches_flag = 2;
inline constexpr uint32_t above_last_cache_flag = 4;
// Turns round what the addresses and the level say about sharing memory.
inline constexpr uint32_t other_sharing_flag = 8;
// Eight more bytes of header hold the stamps' clock.
inline constexpr uint32_t clock_flag = 16;

// A chunk is its length, a zstd frame of that length, and a checksum. An empty one ends the file.
inline constexpr size_t length_bytes = 4;
inline constexpr size_t checksum_bytes = 4;
inline constexpr size_t most_record_bytes_in_chunk = size_t{256} * 1024;

// A record's first byte has its kind, then a code for its size, then its count of instructions.
// Version 1 has a code only in a load or a store, and 0 elsewhere, so one reader serves both.
enum class Kind : uint8_t {
  event,
  load,
  store,
  store_with_data,
  flush,
  fence,
  persistent_range,
  stack_range,
};
// The code of an event. That of a flush is its FlushKind, and that of a fence its FenceKind.
enum class Event : uint8_t {
  instructions,
  branch_not_taken,
  branch_taken,
  jump,
  stamp,
  transaction_begin,
  transaction_end,
  needs,  // Two bytes, and then the record that they are for.
};
// With the kind stack_range: no range, but the number of the core that follows.
inline constexpr unsigned core_code = 1;
// With the kind persistent_range: no range, but the next store is non-temporal.
inline constexpr unsigned stream_code = 1;
inline constexpr unsigned kind_mask = 7;
inline constexpr unsigned size_shift = 3;
inline constexpr unsigned size_follows = 7;  // A lower code is the size's logarithm.
inline constexpr unsigned count_shift = 6;
inline constexpr unsigned count_follows = 3;

// What a chunk's next steps start from.
struct Latest {
  uint64_t address = 0;
  uint64_t branch = 0;
  uint64_t stamp = 0;
};

// Each checksum continues the one before, so a chunk that is lost or out of order shows too.
inline uint32_t checksum(uint32_t before, std::string_view bytes) {
  return static_cast<uint32_t>(
      crc32_z(before, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size()));
}

// Small steps in either direction become small numbers.
inline uint64_t fold_sign(uint64_t step) { return (step << 1) ^ (0 - (step >> 63)); }
inline uint64_t unfold_sign(uint64_t folded) { return (folded >> 1) ^ (0 - (folded & 1)); }

}  // namespace secnvm::binary_trace
