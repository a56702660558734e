// How often each duration occurred, in buckets that are at most 1/128 of their values wide.
#pragma once

#include <cstdint>
#include <vector>

#include "kernel/archive.h"

namespace secnvm {

class Histogram {
 public:
  // With the sum, a bucket that holds only one value gives it back exactly.
  struct Bucket {
    uint64_t count = 0;
    uint64_t sum = 0;
  };

  void record(uint64_t value) {
    const size_t index = bucket_of(value);
    if (index >= buckets_.size()) buckets_.resize(index + 1);
    ++buckets_[index].count;
    buckets_[index].sum += value;
  }
  void combine(const Histogram& other);

  // The mean of the first bucket with which `percent` of the values are reached; 0 if it is empty.
  [[nodiscard]] double percentile(uint64_t percent) const;
  [[nodiscard]] const std::vector<Bucket>& buckets() const { return buckets_; }

  void serialize(Archive& archive) { archive(buckets_); }

 private:
  static constexpr unsigned fraction_bits = 7;

  // As in a floating-point number: the exponent, and then the bits after the leading one.
  static size_t bucket_of(uint64_t value) {
    const unsigned leading_bit = 63 - __builtin_clzll(value | 1U << fraction_bits);
    const size_t dropped = leading_bit - fraction_bits;
    return (dropped << fraction_bits) + (value >> dropped);
  }

  std::vector<Bucket> buckets_;
};

}  // namespace secnvm
