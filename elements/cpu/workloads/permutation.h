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

  [[nodiscard]] uint64_t forward(uint64_t number) const {
    return walk(number, [&](uint64_t& low, uint64_t& high) {
      low ^= scrambled(high, 0);
      high ^= scrambled(low, 1);
      low ^= scrambled(high, 2);
      high ^= scrambled(low, 3);
    });
  }
  [[nodiscard]] uint64_t backward(uint64_t number) const {
    return walk(number, [&](uint64_t& low, uint64_t& high) {
      high ^= scrambled(low, 3);
      low ^= scrambled(high, 2);
      high ^= scrambled(low, 1);
      low ^= scrambled(high, 0);
    });
  }

 private:
  [[nodiscard]] uint64_t mask() const { return (uint64_t{1} << half_bits_) - 1; }
  [[nodiscard]] uint64_t scrambled(uint64_t half, size_t round) const {
    return Random::mix(half + keys_[round]) & mask();
  }

  template <class Rounds>
  [[nodiscard]] uint64_t walk(uint64_t number, Rounds rounds) const {
    uint64_t low = number & mask();
    uint64_t high = number >> half_bits_;
    do {
      rounds(low, high);
      number = high << half_bits_ | low;
    } while (number >= bound_);
    return number;
  }

  uint64_t bound_;
  unsigned half_bits_ = 1;
  std::array<uint64_t, 4> keys_{};
};

}  // namespace secnvm
