// The two safe rules. Taking the new update's bit loses data, and so does a plain OR.
#include "partial_update_buffer/merge_rule.h"

namespace secnvm::pub {
namespace {

class Inherit final : public MergeRule {
 public:
  [[nodiscard]] bool status(const MergedStatus& bits) const override {
    return bits.of_older_entry || bits.of_new_update || bits.of_younger_entries;
  }
};

class Always final : public MergeRule {
 public:
  [[nodiscard]] bool status(const MergedStatus& /*bits*/) const override { return true; }
};

const bool registered =
    merge_rule_axis.add<Inherit>(
        "inherit", "Set if either had it, or a younger entry has it for the same block.") &&
    merge_rule_axis.add<Always>("always", "Always set: simpler hardware, more write-backs.");

}  // namespace
}  // namespace secnvm::pub
