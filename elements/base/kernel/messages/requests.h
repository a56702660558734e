// The controller's edge: what a front end and an EncryptionEngine say to each other.
//
// Requests are for whole blocks, at addresses that are multiples of the block size. None is ever
// refused, so a front end bounds how many it has outstanding. Requests to one block take effect
// in the order sent; answers come in any order.
#pragma once

#include "kernel/block.h"
#include "kernel/types.h"

namespace secnvm {

struct ReadRequest {
  Ticket ticket = 0;
  Address address;
};

// Plaintext. A block that was never written is all zeros.
struct ReadResponse {
  Ticket ticket = 0;
  Block data;
  // The controller has seen an integrity failure, in this read or earlier. Hardware would have
  // stopped there; the model carries on, to finish its report.
  bool alarmed = false;
};

struct WriteRequest {
  Ticket ticket = 0;
  Address address;
  Block data;
};

// The write is committed: from here on it is as durable as the scheme makes it.
struct WriteAck {
  Ticket ticket = 0;
};

// Ends an epoch: no later write becomes durable before all earlier ones, from any front end. It
// has no answer. Without any, writes to different pages commit in any order.
struct PersistBarrier {};

}  // namespace secnvm
