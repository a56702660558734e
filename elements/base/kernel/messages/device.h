// What the WritePendingQueue and the device say to each other. A read is answered with BlockData.
#pragma once

#include "kernel/messages/lane.h"

namespace secnvm {

// A device's first message. One with a controller of its own names no banks, and takes any request
// at any time.
struct BankGeometry {
  uint64_t banks = 0;  // Of all ranks.
  uint64_t blocks_per_row = 1;
  uint64_t blocks_per_run = 1;  // So many neighbours lie in one bank.
  bool hashed = false;          // Each stripe across the banks starts at one of its own.
};

// Banks are numbered through the channel, rank by rank.
struct BankRow {
  size_t bank = 0;
  uint64_t row = 0;
};

// Each goes only to a bank that is ready.
struct DeviceRead {
  BlockRead request;
  BankRow place;
  Time waited{};  // In the queue, for its bank.
};
struct DeviceWrite {
  BlockWrite request;
  BankRow place;
  Origin origin = Origin::program;
};

// The bank can take another request. Its row can change once its writes are in the array.
struct BankReady {
  size_t bank = 0;
};

// The answer to a DeviceWrite: the block is in the array.
struct BlockWritten {
  BlockNumber block;
};

// An attacker's change to the array. It takes no time, and has no answer.
struct Tampering {
  BlockWrite change;
};

}  // namespace secnvm
