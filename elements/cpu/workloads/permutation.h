// A seeded shuffle of the numbers below a bound, worked out on demand so that it takes no memory.
// It is a Feistel network, applied again while the result is out of range.
#pragma once

#include <array>

#include "kernel/random.h"

namespace secnvm {

class Permutation {
 public:
  Permutation(uint64_t bound, Random random) : bound_(bound) {
    while (uint64_t{1} << 2 * half_bits_ < bound) ++half_bits_;
    for (uint64_t& key : keys_) key = random.next();
  }

  [[nodiscard]] uint64_t forward(uint64_t number) const { return walk(number, false); }
  [[nodiscard]] uint64_t backward(uint64_t number) const { return walk(number, true); }

 private:
  static constexpr size_t rounds = 4;

  [[nodiscard]] uint64_t walk(uint64_t number, bool backwards) const {
    const uint64_t mask = (uint64_t{1} << half_bits_) - 1;
    std::array<uint64_t, 2> halves = {number & mask, number >> half_bits_};
    do {
      for (size_t step = 0; step < rounds; ++step) {
        const size_t round = backwards ? rounds - 1 - step : step;
        halves[round % 2] ^= Random::mix(halves[1 - round % 2] + keys_[round]) & mask;
      }
      number = halves[1] << half_bits_ | halves[0];
    } while (number >= bound_);
    return number;
  }

  uint64_t bound_;
  unsigned half_bits_ = 1;
  std::array<uint64_t, rounds> keys_{};
};

}  // namespace secnvm
