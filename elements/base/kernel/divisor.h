// A number that addresses are divided by. It is a setting, so the compiler cannot know that it is
// nearly always a power of two, and a 64-bit division takes some processors 90 cycles.
#pragma once

#include <cstdint>

namespace secnvm {

class Divisor {
 public:
  // Not explicit, in either direction: it stands wherever a number can.
  Divisor(uint64_t value)
      : value_(value),
        shift_(value != 0 && (value & (value - 1)) == 0 ? __builtin_ctzll(value) : no_shift) {}
  operator uint64_t() const { return value_; }

  friend uint64_t operator/(uint64_t number, const Divisor& by) {
    return __builtin_expect(by.shift_ != no_shift, 1) ? number >> by.shift_ : number / by.value_;
  }
  friend uint64_t operator%(uint64_t number, const Divisor& by) {
    return __builtin_expect(by.shift_ != no_shift, 1) ? number & (by.value_ - 1)
                                                      : number % by.value_;
  }

 private:
  static constexpr int no_shift = -1;

  uint64_t value_;
  int shift_;
};

}  // namespace secnvm
