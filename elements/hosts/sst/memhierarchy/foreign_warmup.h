// The warm-up below cores that are not secnvm's. They never say when it is over, so the controller
// goes by memory.warmup_time and memory.warmup_requests.
#pragma once

#include <algorithm>

#include "hosts/sst/memhierarchy/parameters.h"

namespace secnvm::below_caches {

class ForeignWarmup {
 public:
  explicit ForeignWarmup(const Settings& settings)
      : least_time_(warmup_time(settings)), least_requests_(warmup_requests(settings)) {}

  [[nodiscard]] Time least_time() const { return least_time_; }
  void count_request() { ++requests_; }
  // With no warm-up, the reset that comes at the very start must not hide the first requests.
  [[nodiscard]] bool holds_requests_back() const {
    return !measuring() && least_time_ == Time{} && least_requests_ == 0;
  }

  // True once, when it has lasted long enough.
  bool try_to_end(Time now) {
    if (stage_ != Stage::warming_up || now < least_time_ || requests_ < least_requests_)
      return false;
    stage_ = Stage::ended;
    return true;
  }

  void start_measuring(Time now) {
    stage_ = Stage::measuring;
    if (requests_ > 0 || least_time_ > Time{}) measuring_since_ = now;
  }
  [[nodiscard]] bool measuring() const { return stage_ == Stage::measuring; }
  [[nodiscard]] Time measured(Time now) const { return std::max(now - measuring_since_, Time{}); }

 private:
  enum class Stage : uint8_t { warming_up, ended, measuring };

  Time least_time_;
  uint64_t least_requests_;
  Stage stage_ = Stage::warming_up;
  uint64_t requests_ = 0;
  Time measuring_since_{};
};

}  // namespace secnvm::below_caches
