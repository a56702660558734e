// Times, byte addresses and block numbers, as types that cannot be mixed up.
#pragma once

#include <chrono>
#include <cstdint>
#include <functional>

namespace secnvm {

// An instant or a duration. Integer picoseconds make every host agree exactly.
using Time = std::chrono::duration<int64_t, std::pico>;

// A whole number that converts to nothing else by accident.
template <class Tag>
struct Numbered {
  uint64_t value = 0;

  friend constexpr bool operator==(Numbered a, Numbered b) { return a.value == b.value; }
  friend constexpr bool operator!=(Numbered a, Numbered b) { return a.value != b.value; }
  friend constexpr bool operator<(Numbered a, Numbered b) { return a.value < b.value; }
  friend constexpr Numbered operator+(Numbered a, uint64_t step) { return {a.value + step}; }
};

// A physical byte address, as the cores see it.
using Address = Numbered<struct AddressTag>;

// A block of one channel's NVM: data first, then the metadata (layout/layout.h).
using BlockNumber = Numbered<struct BlockNumberTag>;

// Chosen by whoever asks, and echoed by the answer.
using Ticket = uint64_t;

// For hash tables: its high bits spread any run of numbers evenly (Knuth's golden ratio).
constexpr uint64_t scattered(uint64_t number) { return number * 0x9e3779b97f4a7c15ULL; }

// Turns cycles into time without accumulating the rounding of a fractional period.
class Clock {
 public:
  explicit Clock(uint64_t hertz) : hertz_(hertz) {}

  [[nodiscard]] Time cycles(uint64_t count) const {
    constexpr __uint128_t picoseconds_per_second = 1'000'000'000'000;
    return Time(static_cast<int64_t>((count * picoseconds_per_second + hertz_ / 2) / hertz_));
  }

 private:
  uint64_t hertz_;
};

}  // namespace secnvm

template <class Tag>
struct std::hash<secnvm::Numbered<Tag>> {
  size_t operator()(secnvm::Numbered<Tag> number) const noexcept { return number.value; }
};
