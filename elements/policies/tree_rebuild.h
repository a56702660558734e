// Recomputing tree nodes from the level below, by hashing or by counter-summing (SCUE §IV-B).
// Both raise the workspace's alarm if the on-chip root disagrees.
#pragma once

#include "policies/recovery_workspace.h"

namespace secnvm {

struct LostNodes {
  DirtyNodes contents;
  // Only with the shortcut: of each of those nodes, how far each entry is ahead of its copy in NVM.
  DirtyNodes growth;

  // See RecoveryAid::node_changed().
  [[nodiscard]] const DirtyNodes& covered() const { return growth.empty() ? contents : growth; }
};

// Anubis's way: only the suspects, each as it stood on chip (policies/reach/reach.h). It writes
// nothing, and gives the nodes that come out different from their copies in NVM.
LostNodes rebuild_suspects(RecoveryWorkspace& workspace);

// Writes every stale node above the levels that are written through. It is billed for the whole
// capacity, as hardware cannot know which counters are untouched, but visits only what was written.
void rebuild_whole_tree(RecoveryWorkspace& workspace);

}  // namespace secnvm
