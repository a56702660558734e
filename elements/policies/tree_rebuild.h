// Recomputing tree nodes from the level below, by hashing or by summing, for a protocol's recovery.
#pragma once

#include "policies/recovery_workspace.h"

namespace secnvm {

// Anubis's way: only the suspects, each as it stood on chip (policies/reach/reach.h). It writes
// nothing, and gives the nodes that come out different from their copies in NVM.
DirtyNodes rebuild_suspects(RecoveryWorkspace& workspace);
// Raises the alarm unless the recovery aid vouches for just these.
void check_small_tree(RecoveryWorkspace& workspace, const DirtyNodes& covered);

// Each writes every stale node above the levels that are written through, or raises the alarm if
// the registers on top disagree. It is billed for all that it covers, as hardware cannot know which
// counters are untouched, but visits only what was written.
void rebuild_whole_tree(RecoveryWorkspace& workspace, Register root);
void rebuild_below(RecoveryWorkspace& workspace, BlockNumber inner_root);

}  // namespace secnvm
