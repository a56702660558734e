// A seeded generator that gives the same numbers on every platform, unlike <random>'s
// distributions. The algorithm is SplitMix64 (Steele, Lea and Flood, 2014).
#pragma once

#include <cstdint>

namespace secnvm {

class Random {
 public:
  // Different streams of one seed are unrelated.
  explicit Random(uint64_t origin = 0, uint64_t stream = 0) : state_(origin ^ mix(stream)) {}

  uint64_t next() { return mix(state_ += 0x9e3779b97f4a7c15ULL); }

  // A number from 0 to bound - 1.
  uint64_t below(uint64_t bound) {
    return static_cast<uint64_t>((static_cast<__uint128_t>(next()) * bound) >> 64);
  }

  static uint64_t mix(uint64_t value) {
    value = (value ^ (value >> 30)) * 0xbf58476d1ce4e5b9ULL;
    value = (value ^ (value >> 27)) * 0x94d049bb133111ebULL;
    return value ^ (value >> 31);
  }

 private:
  uint64_t state_;
};

}  // namespace secnvm
