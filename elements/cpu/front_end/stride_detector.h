// Finds constant strides among one core's accesses. Operations carry no instruction address, so
// it follows each small page, beyond which physical addresses say nothing.
#pragma once

#include <algorithm>
#include <vector>

#include "kernel/archive.h"

namespace secnvm {

class StrideDetector {
 public:
  explicit StrideDetector(size_t pages) : streams_(pages) {}

  // The stride in lines, if the access is the second step in a row of that length; else 0.
  int64_t observe(uint64_t page, int64_t line) {
    const auto found = std::find_if(streams_.begin(), streams_.end() - 1,
                                    [&](const Stream& stream) { return stream.page == page; });
    Stream stream = found->page == page ? *found : Stream{page, line, 0};
    const int64_t step = line - stream.line;
    const bool repeated = step == stream.stride;
    if (step != 0) stream = {page, line, step};
    std::copy_backward(streams_.begin(), found, found + 1);
    streams_.front() = stream;
    return repeated ? step : 0;
  }

  void serialize(Archive& archive) { archive(streams_); }

 private:
  struct Stream {
    uint64_t page = UINT64_MAX;
    int64_t line = 0;
    int64_t stride = 0;
  };

  // From the most recently used to the least.
  std::vector<Stream> streams_;
};

}  // namespace secnvm
