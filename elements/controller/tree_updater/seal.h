// One commit in the making. On-chip metadata changes here, each change with the commit that covers
// it.
#pragma once

#include "tree_updater/job.h"
#include "tree_updater/metadata_store.h"

namespace secnvm::tree_updater {

class Seal final : public Sealing {
 public:
  Seal(const Scheme& scheme, MetadataStore& store, const Job& job)
      : scheme_(scheme), store_(store), job_(job) {}

  // Gives a counter block or a MAC block its new contents. Tells whether that turned it dirty.
  bool install(const MetadataChange& change, const Block& contents, Persistence& persistence);
  void write_back(BlockNumber block);
  // Adds the recovery aid's root, and signs what leaves the chip.
  void complete();

  Chip& chip() override { return store_; }
  std::optional<BlockNumber> update_parent(BlockNumber child) override;
  void write_through(BlockNumber block) override;
  void keep_dirty(BlockNumber node) override;
  void record_stale(BlockNumber node, const Block& covered) override;
  void make_inner_root(BlockNumber node) override;
  void end_inner_root(BlockNumber node) override;
  void set(Register target, uint64_t value) override;
  void write(BlockNumber block, const Block& contents) override;
  void sign_again(std::vector<BlockNumber> children) override { to_sign = std::move(children); }

  Commit commit;
  std::optional<std::vector<BlockNumber>> to_sign;

 private:
  Resident& held(BlockNumber block);

  const Scheme& scheme_;
  const Layout& layout_ = scheme_.layout;
  MetadataStore& store_;
  const Job& job_;
};

}  // namespace secnvm::tree_updater
