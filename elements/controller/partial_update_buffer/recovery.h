// Merging the PUB into the counter and MAC blocks after a crash (Thoth §IV-D).
#pragma once

#include "policies/recovery_workspace.h"

namespace secnvm::pub {

// Running it again changes nothing, so power may fail in the middle.
void merge_partial_updates(RecoveryWorkspace& workspace);

}  // namespace secnvm::pub
