#include "kernel/histogram.h"

namespace secnvm {

void Histogram::combine(const Histogram& other) {
  if (other.buckets_.size() > buckets_.size()) buckets_.resize(other.buckets_.size());
  for (size_t index = 0; index < other.buckets_.size(); ++index) {
    buckets_[index].count += other.buckets_[index].count;
    buckets_[index].sum += other.buckets_[index].sum;
  }
}

double Histogram::percentile(uint64_t percent) const {
  uint64_t total = 0;
  for (const Bucket& bucket : buckets_) total += bucket.count;
  uint64_t reached = 0;
  for (const Bucket& bucket : buckets_) {
    reached += bucket.count;
    if (bucket.count > 0 && reached * 100 >= total * percent) {
      return static_cast<double>(bucket.sum) / static_cast<double>(bucket.count);
    }
  }
  return 0;
}

}  // namespace secnvm
