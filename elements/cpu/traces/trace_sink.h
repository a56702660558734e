// What any trace holds, whatever its format, and the interface of whatever takes it in.
#pragma once

#include <cstdint>
#include <stdexcept>

namespace secnvm {

// Why a record cannot be read or used. The reader adds the file and the place.
class BadRecord : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

enum class Addresses : uint8_t { physical, virtual_pages };
enum class Level : uint8_t { above_caches, below_caches };

// Where a trace was taken.
struct TraceOrigin {
  Addresses addresses = Addresses::physical;
  Level level = Level::above_caches;
  // The threads of one process have the same number here, and so share pages. Zero shares nothing.
  uint64_t recording = 0;
  uint32_t thread = 0;
};

enum class RangeKind : uint8_t { persistent, stack };

inline constexpr uint32_t largest_access = 4096;

// For a format without sizes. A guess that ends with the word never touches a second line.
inline uint32_t size_to_end_of_word(uint64_t address) {
  return static_cast<uint32_t>(sizeof address - address % sizeof address);
}

// Loads, stores, flushes and fences count no instruction themselves: each belongs to the last
// instruction that was counted. So a lone load is instructions(1) and load(), and an instruction
// that modifies memory is instructions(1), load() and store().
class TraceSink {
 public:
  virtual ~TraceSink() = default;

  virtual void instructions(uint32_t count) = 0;
  // Sizes are from 1 to largest_access bytes. `data` is null, or `size` bytes.
  virtual void load(uint64_t address, uint32_t size) = 0;
  virtual void store(uint64_t address, uint32_t size, const uint8_t* data) = 0;
  // Of the one line that holds the address.
  virtual void flush(uint64_t address) = 0;
  virtual void fence() = 0;
  // Holds from here on, for the addresses from `first` up to but not including a higher `end`.
  virtual void mark(RangeKind kind, uint64_t first, uint64_t end) = 0;

  // A load, or a store without data.
  void access(bool writes, uint64_t address, uint32_t size) {
    if (writes) return store(address, size, nullptr);
    load(address, size);
  }
};

}  // namespace secnvm
