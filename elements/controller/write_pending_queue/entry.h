// An entry of the queue, without its contents.
#pragma once

#include "kernel/messages/device.h"

namespace secnvm::wpq {

// The time that the write requests in an entry have been on their way, added up.
class RequestAges {
 public:
  [[nodiscard]] uint64_t requests() const { return requests_; }
  [[nodiscard]] Time total(Time now) const { return total_ + (now - as_of_) * requests_; }

  void add(Time arrival, Time now) {
    total_ = total(now) + (now - arrival);
    as_of_ = now;
    ++requests_;
  }

 private:
  int64_t requests_ = 0;
  Time total_{};
  Time as_of_{};
};

struct Entry {
  BlockNumber block;
  BankRow place;
  uint8_t pool = 0;
  Origin origin = Origin::program;  // Of the commit that made it. What merges in costs no write.
  bool follows = false;             // It goes on merging while an older entry is being written.
  bool awaited = false;             // Someone waits for it, so it needs no burst.
  RequestAges ages{};
  uint64_t turn = 0;
};

}  // namespace secnvm::wpq
