// Merging the PUB into the counter and MAC blocks after a crash (Thoth §IV-D).
//
// Entries go from oldest to youngest, and the combining buffer comes last. An entry has no major
// counter, and one from before an overflow would corrupt the merge. So it is applied only if its
// MAC matches the stored ciphertext. A mismatch is no attack, since a superseded entry mismatches
// too: the tree judges the counters afterwards. A block is written only if the entry changes it.
#pragma once

#include "policies/recovery_workspace.h"

namespace secnvm::pub {

// Running it again changes nothing, so power may fail in the middle.
void merge_partial_updates(RecoveryWorkspace& workspace);

}  // namespace secnvm::pub
