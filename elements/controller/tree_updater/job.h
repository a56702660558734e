// The TreeUpdater's unit of work, which ends in one commit.
#pragma once

#include <optional>

#include "kernel/messages/metadata.h"
#include "kernel/small_vector.h"

namespace secnvm::tree_updater {

// A data write, the write-back of a dirty metadata block, or the new signing of a clean one. It
// lasts until its commit is acknowledged, and so do its holds: until then a read of the NVM would
// be stale.
struct Job {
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

  BlockNumber block;
  std::optional<Ticket> engine_ticket;  // Only a data write has one.
  std::optional<Persist> persist;
  std::optional<Ticket> overflow;  // Only a new signing has one.
  SmallVector<BlockNumber, 12> held;
  unsigned blocks_missing = 0;
  // Of the tree nodes whose fetch it started.
  std::optional<Time> first_miss;
  Time miss_time{};

  unsigned node_updates = 0;  // As timed and counted. Values are always those of the whole path.
  uint64_t epoch = 0;
  Time due{};
  std::optional<Ticket> follower;  // A later job that finishes this one's path.
  bool stalled = false;
  Times times;

  void serialize(Archive& archive) {
    archive(block, engine_ticket, persist, overflow, held, blocks_missing, first_miss, miss_time,
            node_updates, epoch, due, follower, stalled, times);
  }
};

}  // namespace secnvm::tree_updater
