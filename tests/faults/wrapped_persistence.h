// A persistence that forwards everything to a built-in one.
#pragma once

#include "built_in.h"
#include "policies/persistence/persistence.h"

namespace secnvm::faults {

inline constexpr char write_through[] = "write-through";
inline constexpr char stop_loss[] = "stop-loss";
// A channel gets its PUB only if a persistence has this very name, so a scheme can wrap only one.
inline constexpr char partial_updates[] = "partial-updates";

template <const char* choice>
class WrappedPersistence : public Persistence {
 public:
  // The counters' axis has every choice that the MACs' has.
  explicit WrappedPersistence(const Settings& settings)
      : inner_(built_in(counter_persistence_axis, choice, settings)) {}

  Action on_change(const MetadataChange& change) override { return inner_->on_change(change); }
  bool may_write_block(BlockKind kind) const override { return inner_->may_write_block(kind); }
  bool durable() const override { return inner_->durable(); }
  bool logs_partial_updates() const override { return inner_->logs_partial_updates(); }
  bool removes_older_entries() const override { return inner_->removes_older_entries(); }
  bool recovers_by_trial() const override { return inner_->recovers_by_trial(); }
  void recover(RecoveryWorkspace& workspace, BlockKind kind) const override {
    inner_->recover(workspace, kind);
  }
  void serialize(Archive& archive) override { inner_->serialize(archive); }

 protected:
  const std::unique_ptr<Persistence> inner_;
};

}  // namespace secnvm::faults
