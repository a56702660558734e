// The layout of the binary trace, which its writer and its reader share.
//
// A file is a header and then chunks. Integers are little-endian. The header's bytes are:
//   0-7    the magic
//   8-11   the version; a higher one is refused, and version 1 has only flags 1 and 2
//   12-15  the flags below
//   16-23  the recording's id, or 0 for none
//   24-27  the thread's number
// With clock_flag, 8 more give the stamps' clock in hertz, or all ones for the memory's; without it
// the clock is core.frequency. A 4-byte checksum ends the header. Files share memory if they are
// physical and from above the caches, and other_sharing_flag turns that round.
//
// A chunk is a 4-byte length, a zstd frame of that length with at most 256 KiB of whole records,
// and a 4-byte checksum. Each checksum is the CRC-32 of all the bytes before it, other checksums
// left out. A chunk of length 0 ends the file.
//
// A record starts with one byte:
//   bits 7-6  the instructions since the last record, its own included; 3 if a number follows
//   bits 5-3  a code. For an access, the logarithm of its size, or 7 if a number follows, after
//             that of the instructions
//   bits 2-0  the kind
//
//   kind  code     is                                      followed by
//   0     0        instructions only
//   0     1, 2     a conditional branch, not taken, taken  its address
//   0     3        an indirect jump or call                its address, then its target
//   0     4        a stamp, for the next instruction       the tick
//   0     5, 6     the beginning, the end of a transaction
//   0     7        the next record's dependences; it       two bytes: the nearer and the further
//                  counts no instructions                  load, counted back from 1, or 0
//   1, 2  size     a load, a store                         the address
//   3     size     a store with data                       the address, then the bytes
//   4     0, 1, 2  clwb, clflushopt, clflush               the address
//   5     0, 1, 2  sfence, mfence, a locked instruction
//   6, 7  0        a persistent range, a range of stack    two numbers: its first address and end
//   6     1        the next store is non-temporal
//   7     1        what follows is another core's          its number
//
// A number is LEB128: seven bits to a byte, lowest first. An address is a number that gives the
// step d from the chunk's previous address, or from 0, as 2d upwards and -2d - 1 downwards.
// Branches' addresses and ticks are steps too, each from the previous of their own sort. A record
// that counts no instructions belongs to the last one counted. A mark holds from its record on.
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
