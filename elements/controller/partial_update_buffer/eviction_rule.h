// Whether an update that leaves the PUB needs its metadata block written first (Thoth §IV-B).
#pragma once

#include "kernel/axis.h"
#include "kernel/messages/partial_updates.h"

namespace secnvm::pub {

class EvictionRule {
 public:
  virtual ~EvictionRule() = default;

  // Asked once for the counter and once for the MAC, and only about a dirty block. "No" is safe
  // if the NVM already has the update, or a younger entry has replaced it.
  [[nodiscard]] virtual bool must_persist(bool status, const CopyState& copy) const = 0;
};

inline Section eviction_rule_section;

inline Axis<EvictionRule> eviction_rule_axis{eviction_rule_section, "pub.eviction", "wtsc",
                                             "When an evicted update makes its block persist."};

}  // namespace secnvm::pub
