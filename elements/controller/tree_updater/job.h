// The TreeUpdater's unit of work, which ends in one commit.
#pragma once

#include <optional>

#include "kernel/messages/metadata.h"
#include "kernel/observer.h"
#include "kernel/table.h"
#include "tree_updater/resident.h"

namespace secnvm::tree_updater {

// It lasts until its commit is acknowledged, and so do its holds: until then a read of the NVM
// would be stale.
struct Job {
  enum class Kind : uint8_t {
    write,       // Of a data block.
    write_back,  // Of a dirty metadata block.
    rewrite,     // Of a node, for the protocol.
    resigning,   // Of a child of a node that overflowed.
  };

  // When it got past each step, for the parts of a write's latency.
  struct Times {
    Time persist_came{};
    Time blocks_came{};
    Time scheduled{};
    Time hashing{};  // How long its own hashes take.
    Time hashed{};
    Time room_came{};
    Time sealed{};
  };

  Kind kind = Kind::write;
  BlockNumber block;
  Ticket client = 0;  // The engine's ticket for a write, or the overflow of a resigning.
  std::optional<Persist> persist;
  HeldBlocks held;
  unsigned blocks_missing = 0;
  // Of the tree nodes whose fetch it started.
  std::optional<Time> first_miss;
  Time miss_time{};

  unsigned node_updates = 0;  // As timed and counted. Values are always those of the whole path.
  uint64_t epoch = 0;
  Time due{};
  std::optional<Ticket> follower;  // A later job that finishes this one's path.
  bool stalled = false;
  bool root_follows = false;  // Its blocks go ahead, in a commit of their own.
  bool blocks_sealed = false;
  bool sealed = false;
  Times times;

  [[nodiscard]] Work work(Ticket ticket) const {
    return {kind == Kind::write ? "persists" : "write-backs", ticket};
  }

  void serialize(Archive& archive) {
    archive(kind, block, client, persist, held, blocks_missing, first_miss, miss_time, node_updates,
            epoch, due, follower, stalled, root_follows, blocks_sealed, sealed, times);
  }
};

using Jobs = Table<Ticket, Job>;

}  // namespace secnvm::tree_updater
