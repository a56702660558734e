// What a write does about the counter block, or the MAC block, that it has just changed on chip.
#pragma once

#include "kernel/archive.h"
#include "kernel/block.h"
#include "policies/section.h"

namespace secnvm {

class RecoveryWorkspace;

struct MetadataChange {
  BlockNumber block;        // The counter block or the MAC block,
  size_t index = 0;         // and which of its counters or MACs.
  uint64_t counter = 0;     // The written block's new counter.
  bool overflowed = false;  // More of this metadata block changed than one write's part.
  bool jumped = false;      // The counter grew by more than one.
};

class Persistence {
 public:
  enum class Action : uint8_t {
    keep_dirty,   // It goes to NVM when it is evicted.
    write_block,  // It goes into the write's commit.
  };

  virtual ~Persistence() = default;

  // Called once for each change, in the order of the commits. It does not hear of evictions.
  [[nodiscard]] virtual Action on_change(const MetadataChange& change) = 0;

  // Whether on_change() can ever answer write_block, for which the queue must then have room.
  [[nodiscard]] virtual bool may_write_block(BlockKind /*kind*/) const { return true; }

  // Whether recover() can bring back every committed change.
  [[nodiscard]] virtual bool durable() const = 0;

  // Whether each write also leaves a partial update in the PUB.
  [[nodiscard]] virtual bool logs_partial_updates() const { return false; }

  // Whether the queue drops a waiting entry for the block when a newer one comes.
  [[nodiscard]] virtual bool removes_older_entries() const { return false; }

  // Whether recover() goes by the check bits, and so wants the recovery aid to say where to look.
  [[nodiscard]] virtual bool recovers_by_trial() const { return false; }

  // Brings the NVM's blocks of this kind up to date after a crash. It is called on a fresh copy of
  // the policy, since whatever on_change() remembered was volatile.
  virtual void recover(RecoveryWorkspace& /*workspace*/, BlockKind /*kind*/) const {}

  virtual void serialize(Archive& /*archive*/) {}
};

inline Axis<Persistence> counter_persistence_axis{policy_section, "policy.counter_persistence",
                                                  "write-back", "How counters reach the NVM."};
inline Axis<Persistence> mac_persistence_axis{policy_section, "policy.mac_persistence",
                                              "write-back", "How MACs reach the NVM."};

template <class Implementation>
bool add_persistence(const std::string& name, const std::string& help) {
  return counter_persistence_axis.add<Implementation>(name, help) &&
         mac_persistence_axis.add<Implementation>(name, help);
}

}  // namespace secnvm
