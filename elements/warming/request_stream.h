// What the front-end pass asks of the controllers, in order. It depends on no scheme and no
// latency.
#pragma once

#include <vector>

#include "kernel/types.h"

namespace secnvm::warming {

// A block's address, with its lowest bit set for a write.
class Request {
 public:
  Request() = default;
  Request(Address address, bool is_write) : bits_(address.value | (is_write ? 1U : 0U)) {}

  [[nodiscard]] Address address() const { return {bits_ & ~uint64_t{1}}; }
  [[nodiscard]] bool is_write() const { return (bits_ & 1U) != 0; }

 private:
  uint64_t bits_ = 0;
};

using Requests = std::vector<Request>;

}  // namespace secnvm::warming
