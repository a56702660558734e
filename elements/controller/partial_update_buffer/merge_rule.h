// The status bit of an entry into which a new update is merged. Thoth §IV-C does not say.
//
// WTSC is safe while every update to a dirty block has an entry with the bit, for that block, no
// younger than its own. A merge moves an update to an older place, which can break that.
#pragma once

#include "kernel/axis.h"

namespace secnvm::pub {

struct MergedStatus {
  bool of_older_entry = false;
  bool of_new_update = false;
  // Some entry behind the older one has the bit for the same metadata block.
  bool of_younger_entries = false;
};

class MergeRule {
 public:
  virtual ~MergeRule() = default;

  [[nodiscard]] virtual bool status(const MergedStatus& bits) const = 0;
};

inline Section merge_rule_section;

inline Axis<MergeRule> merge_rule_axis{merge_rule_section, "pcb.merge_status", "inherit",
                                       "The status bit of an entry after a merge, for WTSC."};

}  // namespace secnvm::pub
