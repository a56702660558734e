// An item's payload is worked out from a nonzero tag, which is also its first word.
#pragma once

#include "kernel/random.h"

namespace secnvm {

inline uint64_t draw_tag(Random& random) { return random.next() | 1; }

// Tag 0 stands for memory never written.
inline uint64_t payload_word(uint64_t tag, uint64_t index) {
  return tag == 0 || index == 0 ? tag : Random(tag, index).next();
}

}  // namespace secnvm
