// Holds the walk to the detailed controller, which is fed the same requests one at a time.
#pragma once

#include <string>

#include "kernel/settings.h"
#include "warming/request_stream.h"

namespace secnvm::warming {

// The first half of one channel's requests go to both, which must then have equal counts and equal
// durable state. The walk is handed over, through `folder`, to a second controller. For the other
// half the two controllers must act alike, block for block, which shows that their volatile state
// was equal too. At last every block is read back. Gives the first difference, or no text.
std::string compare_with_detail(Settings settings, const Requests& requests,
                                const std::string& folder);

}  // namespace secnvm::warming
