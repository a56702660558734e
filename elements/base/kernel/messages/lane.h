// Besides Commit (kernel/commit.h): what travels on the lane to the WritePendingQueue, and what
// that queue's readers send it.
#pragma once

#include "kernel/commit.h"

namespace secnvm {

struct CommitAck {
  Ticket ticket = 0;
  // To the EncryptionEngine: how much of the write's latency the TreeUpdater has put into parts.
  Time counted{};
};

// Reads bypass the lane, so they see no commit that is not yet acknowledged.
struct BlockRead {
  Ticket ticket = 0;
  BlockNumber block;
  BlockKind kind = BlockKind::data;
};
struct BlockData {
  Ticket ticket = 0;
  Block contents;
  Tags co_located{};
};

// From a reader to the queue, which sends it back once the block's present entries are written.
struct WriteWatch {
  Ticket ticket = 0;
  BlockNumber block;
};

}  // namespace secnvm
