// A log that advances, as SecPM's does (§2.1, §3.3.1, §3.4.2). Each transaction's undo log follows
// the last one's, in a ring at the end of the heap, and is committed by invalidating it in place.
//
// Recovery scans the ring for the newest whole log. `secnvm crash` does so at every point, so it
// wants a small ring.
#pragma once

#include "workloads/transactions/undo_log.h"

namespace secnvm {

struct LogRing {
  // Room for three logs, so that a new one never tears the one before it.
  static constexpr uint64_t least_bytes = 64 * 1024;
  static_assert(least_bytes >= 3 * (undo_log::most_words * word_bytes + max_block_bytes));

  uint64_t begin;
  uint64_t end;
  uint64_t line_bytes;

  // Where a log starts, if the one before it ended at `after`.
  [[nodiscard]] uint64_t place(uint64_t after, uint64_t words) const {
    const uint64_t next = (after + line_bytes - 1) / line_bytes * line_bytes;
    return next >= begin && next + words * word_bytes <= end ? next : begin;
  }

  // What a commit leaves of the checksum. Recovery can still tell that log from a torn one.
  static uint64_t invalidated(uint64_t checksum) { return ~checksum; }
};

}  // namespace secnvm
