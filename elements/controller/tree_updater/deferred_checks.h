// The leaves that writes are using although their parents have yet to vouch for them. SCUE reads no
// node on a write's path (§V-B), so that check comes afterwards.
#pragma once

#include <set>

#include "kernel/archive.h"
#include "kernel/mechanism.h"
#include "kernel/types.h"

namespace secnvm::tree_updater {

class DeferredChecks {
 public:
  explicit DeferredChecks(uint64_t places)
      : places_(places), deferral_("deferred check of a leaf", places > 0) {}

  [[nodiscard]] size_t size() const { return leaves_.size(); }
  [[nodiscard]] bool has_room() const { return size() < places_; }
  [[nodiscard]] bool has(BlockNumber leaf) const { return leaves_.count(leaf) != 0; }

  void add(BlockNumber leaf) {
    leaves_.insert(leaf);
    deferral_.fire();
  }
  // Tells whether it was there.
  bool remove(BlockNumber leaf) { return leaves_.erase(leaf) != 0; }

  void serialize(Archive& archive) { archive(leaves_); }

 private:
  const uint64_t places_;
  const Mechanism deferral_;
  std::set<BlockNumber> leaves_;
};

}  // namespace secnvm::tree_updater
