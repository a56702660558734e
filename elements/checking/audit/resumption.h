// A boundary log cut at an instant: what the memory owes by then, and what is still to be asked.
#pragma once

#include <deque>
#include <map>

#include "journal/boundary_log.h"

namespace secnvm {

struct Resumption {
  // The last acknowledged value of each block.
  std::map<BlockNumber, Block> memory;
  // The writes that were in flight, and then every later request.
  std::deque<BoundaryEvent> requests;
};

Resumption resume_from(BoundaryLogReader log, Time instant);

}  // namespace secnvm
