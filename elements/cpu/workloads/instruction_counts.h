// Instructions that do not touch memory, charged for each step of a workload. They are
// estimates of what compiled code would need, and were not measured on any program.
//
// A field is one 8-byte access, and a copy moves up to 32 aligned bytes at a time. A load through a
// pointer waits for the core's earlier loads. The stack and the write set are not simulated.
#pragma once

#include <cstdint>

namespace secnvm::instructions_per {

inline constexpr uint32_t transaction = 50;  // calls, set-up, and drawing the next request
inline constexpr uint32_t access = 3;        // its address, a comparison and a branch
inline constexpr uint32_t written_word = 1;  // working out the new value
inline constexpr uint32_t log_entry = 10;
inline constexpr uint32_t checksummed_word = 1;
inline constexpr uint32_t hash = 10;

}  // namespace secnvm::instructions_per
