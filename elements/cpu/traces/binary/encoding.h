// The layout of the binary trace, which its writer and its reader share. docs/traces.md draws it.
#pragma once

#include <zlib.h>

#include <cstdint>
#include <string_view>

namespace secnvm::binary_trace {

inline constexpr std::string_view magic = "\x89SECNVM\n";
inline constexpr uint32_t version = 1;

// Offsets in the file's header. Every version keeps the magic and the version where they are.
inline constexpr size_t version_at = 8;
inline constexpr size_t flags_at = 12;
inline constexpr size_t recording_at = 16;
inline constexpr size_t thread_at = 24;
inline constexpr size_t header_bytes = 28;
inline constexpr uint32_t virtual_flag = 1;
inline constexpr uint32_t below_caches_flag = 2;

// A chunk is its length, a zstd frame of that length, and a checksum. An empty one ends the file.
inline constexpr size_t length_bytes = 4;
inline constexpr size_t checksum_bytes = 4;
inline constexpr size_t most_record_bytes_in_chunk = size_t{256} * 1024;

// A record's first byte has its kind, then a code for its size, then its count of instructions.
enum class Kind : uint8_t {
  instructions,
  load,
  store,
  store_with_data,
  flush,
  fence,
  persistent_range,
  stack_range,
};
inline constexpr unsigned kind_mask = 7;
inline constexpr unsigned size_shift = 3;
inline constexpr unsigned size_follows = 7;  // A lower code is the size's logarithm.
inline constexpr unsigned count_shift = 6;
inline constexpr unsigned count_follows = 3;

// Each checksum continues the one before, so a chunk that is lost or out of order shows too.
inline uint32_t checksum(uint32_t before, std::string_view bytes) {
  return static_cast<uint32_t>(
      crc32_z(before, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size()));
}

// Small steps in either direction become small numbers.
inline uint64_t fold_sign(uint64_t step) { return (step << 1) ^ (0 - (step >> 63)); }
inline uint64_t unfold_sign(uint64_t folded) { return (folded >> 1) ^ (0 - (folded & 1)); }

}  // namespace secnvm::binary_trace
