// Faults in what an entry's eviction from the PUB writes, and in the status bit after a merge.
#include "built_in.h"
#include "partial_update_buffer/eviction_rule.h"
#include "partial_update_buffer/merge_rule.h"

namespace secnvm::faults {
namespace {

constexpr char wtsc[] = "wtsc";
constexpr char wtbc[] = "wtbc";

template <const char* choice>
class WrappedEviction : public pub::EvictionRule {
 public:
  explicit WrappedEviction(const Settings& settings)
      : inner_(built_in(pub::eviction_rule_axis, choice, settings)) {}

  bool must_persist(bool status, const CopyState& copy) const override {
    return inner_->must_persist(status, copy);
  }

 protected:
  const std::unique_ptr<const EvictionRule> inner_;
};

struct SkipsSuperseded : WrappedEviction<wtsc> {
  using WrappedEviction::WrappedEviction;
  bool must_persist(bool status, const CopyState& copy) const override {
    return copy.same_value && inner_->must_persist(status, copy);
  }
};

struct PersistsIfDifferent : WrappedEviction<wtbc> {
  using WrappedEviction::WrappedEviction;
  bool must_persist(bool status, const CopyState& copy) const override {
    CopyState reversed = copy;
    reversed.same_value = !copy.same_value;
    return inner_->must_persist(status, reversed);
  }
};

class WrappedMerge : public pub::MergeRule {
 public:
  explicit WrappedMerge(const Settings& settings)
      : inner_(built_in(pub::merge_rule_axis, "inherit", settings)) {}

  bool status(const pub::MergedStatus& bits) const override { return inner_->status(bits); }

 protected:
  const std::unique_ptr<const MergeRule> inner_;
};

template <bool pub::MergedStatus::*bit>
struct Overlooks : WrappedMerge {
  using WrappedMerge::WrappedMerge;
  bool status(const pub::MergedStatus& bits) const override {
    pub::MergedStatus seen = bits;
    seen.*bit = false;
    return inner_->status(seen);
  }
};

const bool pub_rules_registered =
    pub::eviction_rule_axis.add<WrappedEviction<wtsc>>("sound-wtsc", no_fault) &&
    pub::eviction_rule_axis.add<SkipsSuperseded>(
        "wtsc-skips-superseded", "An entry with the bit writes nothing once it is superseded.") &&
    pub::eviction_rule_axis.add<PersistsIfDifferent>(
        "wtbc-reversed", "It persists when the entry differs from the cached value.") &&
    pub::merge_rule_axis.add<WrappedMerge>("sound-inherit", no_fault) &&
    pub::merge_rule_axis.add<Overlooks<&pub::MergedStatus::of_older_entry>>(
        "status-overlooks-older", "A merge drops the bit of the entry that it replaces.") &&
    pub::merge_rule_axis.add<Overlooks<&pub::MergedStatus::of_new_update>>(
        "status-overlooks-new", "A merge drops the bit of the new update.") &&
    pub::merge_rule_axis.add<Overlooks<&pub::MergedStatus::of_younger_entries>>(
        "status-overlooks-younger", "A merge takes a plain OR of the two bits.");

}  // namespace
}  // namespace secnvm::faults
