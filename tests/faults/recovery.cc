// Faults in a persistence's recover(). The machine runs as it should until power fails.
#include "partial_update_buffer/fifo.h"
#include "policies/recovery_workspace.h"
#include "wrapped_persistence.h"

namespace secnvm::faults {
namespace {

// The built-in recovery, with a place for a slip in what it sees and in what it writes.
template <const char* choice>
struct WrappedRecovery : WrappedPersistence<choice> {
  using WrappedPersistence<choice>::WrappedPersistence;

  virtual void hide(DurableImage& /*seen*/, const RecoveryWorkspace& /*workspace*/) const {}
  virtual void alter(std::vector<Commit>& /*commits*/, const DurableImage& /*crashed*/) const {}

  void recover(RecoveryWorkspace& workspace, BlockKind kind) const override {
    DurableImage seen = DurableImage::over(workspace.image());
    hide(seen, workspace);
    RecoveryWorkspace trial(workspace.settings(), workspace.scheme(), seen);
    this->inner_->recover(trial, kind);
    std::vector<Commit> commits = trial.commits();
    alter(commits, workspace.image());
    for (const Commit& commit : commits) workspace.commit(commit);
    if (const std::optional<Alarm>& alarm = trial.alarm()) workspace.raise(*alarm);
  }
};

Commit emptying_of_combining_buffer() {
  constexpr Register bounds{Register::File{4}};
  Commit commit;
  commit.set(bounds, 0);
  commit.set(bounds + 1, 0);
  return commit;
}

Commit end_of_reencryptions(const RecoveryWorkspace& workspace) {
  Commit commit;
  for (ReencryptionStatus status : workspace.reencryptions()) {
    for (size_t index = 0; index < workspace.scheme().layout.blocks_per_page(); ++index) {
      for (const auto& [target, value] : status.finish_block(index)) commit.set(target, value);
    }
  }
  return commit;
}

pub::Fifo fifo_of(const RecoveryWorkspace& workspace) {
  return {workspace.settings(), workspace.scheme().layout, workspace.image()};
}

void blank(DurableImage& image, BlockNumber block) {
  image.write({block, BlockKind::pub, Block(image.block_bytes())});
}

std::vector<BlockNumber> written_counter_blocks(const RecoveryWorkspace& workspace) {
  const Layout& layout = workspace.scheme().layout;
  return workspace.image().written(layout.block_at({0, 0}), layout.block_at({1, 0}));
}

struct SkipsCombiningBuffer : WrappedRecovery<partial_updates> {
  using WrappedRecovery::WrappedRecovery;
  void hide(DurableImage& seen, const RecoveryWorkspace& /*workspace*/) const override {
    seen.apply(emptying_of_combining_buffer());
  }
};

struct SkipsOldestBlock : WrappedRecovery<partial_updates> {
  using WrappedRecovery::WrappedRecovery;
  void hide(DurableImage& seen, const RecoveryWorkspace& workspace) const override {
    blank(seen, fifo_of(workspace).block_at(0));
  }
};

struct StopsAtWrap : WrappedRecovery<partial_updates> {
  using WrappedRecovery::WrappedRecovery;
  void hide(DurableImage& seen, const RecoveryWorkspace& workspace) const override {
    const BlockNumber start = workspace.scheme().layout.pub_block(0);
    for (const BlockNumber block : seen.written(start, fifo_of(workspace).block_at(0))) {
      blank(seen, block);
    }
  }
};

struct IgnoresOldMajor : WrappedRecovery<partial_updates> {
  using WrappedRecovery::WrappedRecovery;
  void hide(DurableImage& seen, const RecoveryWorkspace& workspace) const override {
    seen.apply(end_of_reencryptions(workspace));
  }
};

struct EmptiesBufferFirst : WrappedRecovery<partial_updates> {
  using WrappedRecovery::WrappedRecovery;
  void alter(std::vector<Commit>& commits, const DurableImage& /*crashed*/) const override {
    commits.insert(commits.begin(), emptying_of_combining_buffer());
  }
};

struct ErasesBeforeWriting : WrappedRecovery<stop_loss> {
  using WrappedRecovery::WrappedRecovery;
  void alter(std::vector<Commit>& commits, const DurableImage& crashed) const override {
    for (const Commit& commit : std::exchange(commits, {})) {
      Commit erasure = commit;
      for (BlockWrite& write : erasure.blocks) write.contents = Block(crashed.block_bytes());
      commits.insert(commits.end(), {erasure, commit});
    }
  }
};

struct RepairsSixteenBlocks : WrappedRecovery<stop_loss> {
  using WrappedRecovery::WrappedRecovery;
  void alter(std::vector<Commit>& commits, const DurableImage& /*crashed*/) const override {
    commits.resize(std::min<size_t>(commits.size(), 16));
  }
};

struct TriesOneTooFew : WrappedPersistence<stop_loss> {
  using WrappedPersistence::WrappedPersistence;
  void recover(RecoveryWorkspace& workspace, BlockKind kind) const override {
    const std::string key = "counters.stop_loss";
    const std::string fewer = std::to_string(std::stoul(workspace.settings().at(key)) - 1);
    built_in(counter_persistence_axis, stop_loss, with(workspace.settings(), key, fewer))
        ->recover(workspace, kind);
  }
};

struct AbandonsReencryption : WrappedPersistence<write_through> {
  using WrappedPersistence::WrappedPersistence;
  void recover(RecoveryWorkspace& workspace, BlockKind kind) const override {
    inner_->recover(workspace, kind);
    if (!workspace.reencryptions().empty()) workspace.commit(end_of_reencryptions(workspace));
  }
};

struct AdoptsRebuiltRoot : WrappedPersistence<write_through> {
  using WrappedPersistence::WrappedPersistence;
  void recover(RecoveryWorkspace& workspace, BlockKind kind) const override {
    inner_->recover(workspace, kind);
    const Scheme& scheme = workspace.scheme();
    const Layout& layout = scheme.layout;
    std::map<BlockNumber, Block> nodes;
    for (const BlockNumber block : written_counter_blocks(workspace)) {
      nodes[block] = workspace.read(block);
    }
    Commit roots;
    // A parent has a higher number than its children, so the loop reaches it after them.
    for (const auto& [block, contents] : nodes) {
      const uint64_t digest = scheme.digest(block, contents);
      if (const std::optional<Slot> slot = layout.parent_of(block)) {
        Block& parent = nodes.try_emplace(slot->block, layout.block_bytes()).first->second;
        scheme.digests->set_entry(parent, slot->index, digest);
      } else {
        roots.set(root_register + layout.root_index(block), digest);
      }
    }
    workspace.commit(roots);
  }
};

struct SignsLeavesUnchecked : WrappedPersistence<write_through> {
  using WrappedPersistence::WrappedPersistence;
  void recover(RecoveryWorkspace& workspace, BlockKind kind) const override {
    inner_->recover(workspace, kind);
    const Scheme& scheme = workspace.scheme();
    for (const BlockNumber block : written_counter_blocks(workspace)) {
      const BlockWrite leaf = scheme.unpacked(block, workspace.image());
      if (scheme.tree->agrees(leaf, scheme.digest(block, leaf.contents))) continue;
      workspace.write(block, leaf.contents);
    }
  }
};

struct RecomputesMacs : WrappedPersistence<write_through> {
  using WrappedPersistence::WrappedPersistence;
  void recover(RecoveryWorkspace& workspace, BlockKind kind) const override {
    inner_->recover(workspace, kind);
    const Scheme& scheme = workspace.scheme();
    for (const BlockNumber data : workspace.image().written({0}, {scheme.layout.data_blocks()})) {
      if (workspace.reencryption_of(data) != nullptr) continue;
      const Block counters = workspace.read(scheme.layout.counter_of(data).block);
      const Mac mac =
          scheme.mac->compute(workspace.read(data), data, scheme.counter_value(counters, data));
      const Slot slot = scheme.layout.mac_of(data);
      Block macs = workspace.read(slot.block);
      if (mac_in(macs, slot.index) == mac) continue;
      set_mac_in(macs, slot.index, mac);
      workspace.write(slot.block, macs);
    }
  }
};

template <class Fault>
bool add_recovery(const std::string& name, const std::string& help) {
  return counter_persistence_axis.add<Fault>(name, help);
}

const bool recoveries_registered =
    add_recovery<WrappedRecovery<partial_updates>>("sound-merge", no_fault) &&
    add_recovery<WrappedRecovery<stop_loss>>("sound-trial", no_fault) &&
    add_recovery<SkipsCombiningBuffer>("merge-skips-combining-buffer",
                                       "It merges only the entries that are in NVM.") &&
    add_recovery<SkipsOldestBlock>("merge-skips-oldest-block",
                                   "It takes the PUB's oldest block for evicted.") &&
    add_recovery<StopsAtWrap>("merge-stops-at-wrap",
                              "It reads the PUB to the end of its area, and does not go round.") &&
    add_recovery<IgnoresOldMajor>("merge-ignores-old-major",
                                  "It tries the new major on blocks that await re-encryption.") &&
    add_recovery<EmptiesBufferFirst>("merge-empties-buffer-first",
                                     "It empties the combining buffer before it has merged it.") &&
    add_recovery<ErasesBeforeWriting>("trial-erases-first",
                                      "It erases a counter block, and then writes the repair.") &&
    add_recovery<RepairsSixteenBlocks>("trial-repairs-sixteen",
                                       "It has room for sixteen repaired counter blocks.") &&
    add_recovery<TriesOneTooFew>("trial-one-too-few", "It tries N - 1 values of a counter.") &&
    add_recovery<AbandonsReencryption>("abandons-reencryption",
                                       "It clears the status register before the page is done.") &&
    add_recovery<AdoptsRebuiltRoot>("adopts-rebuilt-root",
                                    "It sets the root from the counters that it finds in NVM.") &&
    add_recovery<SignsLeavesUnchecked>("signs-leaves-unchecked",
                                       "It takes a leaf's wrong HMAC for stale, and renews it.") &&
    mac_persistence_axis.add<RecomputesMacs>("recomputes-macs",
                                             "It takes a wrong MAC for stale, and renews it.");

}  // namespace
}  // namespace secnvm::faults
