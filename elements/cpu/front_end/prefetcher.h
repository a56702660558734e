// One core's stride prefetchers (RMCC's Table I). The L1's asks for the next lines of a stream.
// The L2's sees those requests, so it asks for the lines after them.
//
// A stream is a 4 KiB page in which accesses have moved twice in a row by the same number of lines.
// A prefetch takes no issue slot or queue entry. It is dropped if its line is there or on its way,
// or at the limit on evictions.
#pragma once

#include <deque>

#include "front_end/cache_hierarchy.h"
#include "front_end/stride_detector.h"

namespace secnvm {

class Prefetcher {
 public:
  struct Request {
    Address address;
    CacheHierarchy::Level into = CacheHierarchy::l1;
    Time time{};  // Of the access that asked for it.
  };

  explicit Prefetcher(const Settings& settings);

  // Of each load and store.
  void observe(Address address, Time time) {
    if (reach_ > 0) follow(address, time);
  }
  [[nodiscard]] bool has_request() const { return !requests_.empty(); }
  [[nodiscard]] const Request& request() const { return requests_.front(); }
  void drop_request() { requests_.pop_front(); }

  // Tags change at once when a line comes from a lower cache, so these two keep its delay.
  void note_arrival(LineId line, Time now, Time latency);
  [[nodiscard]] Time arrival_of(LineId line) const;

  void serialize(Archive& archive) { archive(detector_, requests_, arrivals_); }

 private:
  struct Arrival {
    LineId line = 0;
    Time time{};
  };

  void follow(Address address, Time time);

  uint64_t line_bytes_;
  uint64_t l1_degree_;
  // Both degrees together.
  uint64_t reach_;

  StrideDetector detector_;
  std::deque<Request> requests_;
  std::deque<Arrival> arrivals_;
};

}  // namespace secnvm
