// All that a policy's recovery may see and do. It holds durable state only, and keeps the bill.
#pragma once

#include <array>
#include <optional>
#include <vector>

#include "kernel/durable_image.h"
#include "layout/reencryption_status.h"
#include "policies/scheme.h"

namespace secnvm {

struct RecoveryCost {
  std::array<uint64_t, max_block_kinds> reads{};
  std::array<uint64_t, max_block_kinds> writes{};
  uint64_t hashes = 0;
  uint64_t pads = 0;
};

// Why a machine would refuse to start.
struct Alarm {
  std::string check;  // "leaf HMAC", "node HMAC", "side tree", "tree", "MAC", or a root's name.
  std::string reason;
};

class RecoveryWorkspace {
 public:
  // The crashed image is left as it is, and must outlive the workspace.
  RecoveryWorkspace(const Settings& settings, const Scheme& scheme, const DurableImage& crashed);

  [[nodiscard]] const Settings& settings() const { return settings_; }
  [[nodiscard]] const Scheme& scheme() const { return scheme_; }
  // With recovery's commits so far. Looking at it is free, so read blocks through read().
  [[nodiscard]] const DurableImage& image() const { return image_; }
  [[nodiscard]] const std::vector<Commit>& commits() const { return commits_; }
  [[nodiscard]] const RecoveryCost& cost() const { return cost_; }
  [[nodiscard]] const std::vector<ReencryptionStatus>& reencryptions() const {
    return reencryptions_;
  }
  [[nodiscard]] const std::optional<Alarm>& alarm() const { return alarm_; }

  // The first one stands. Nothing is written after it, so no forged block gets signed.
  void raise(Alarm alarm);

  // A counter block or a node comes without its signature, which has been checked if that can be
  // done without its parent. The second is for reads that are billed in bulk.
  Block read(BlockNumber block);
  Block check_signature(BlockNumber block);
  // The counter blocks, or the tree nodes, that the recovery aid names, in ascending order.
  std::vector<BlockNumber> suspects(BlockKind kind);
  // Power may fail again after any commit, and recovery then starts over.
  void commit(Commit commit);
  // Signs it, if the tree has signatures.
  void write(BlockNumber block, const Block& contents);

  void count_hashes(uint64_t hashes) { cost_.hashes += hashes; }
  void count_pads(uint64_t pads) { cost_.pads += pads; }
  // For blocks that hardware would have to visit, but that the model knows to be untouched.
  void count_reads(BlockKind kind, uint64_t blocks) {
    cost_.reads[static_cast<size_t>(kind)] += blocks;
  }
  void count_writes(BlockKind kind, uint64_t blocks) {
    cost_.writes[static_cast<size_t>(kind)] += blocks;
  }

  // The interrupted re-encryption that has yet to reach this block, or null. The block is then
  // still encrypted under its old_counters().
  [[nodiscard]] const ReencryptionStatus* reencryption_of(BlockNumber data) const;

 private:
  [[nodiscard]] bool is_self_signed(BlockKind kind) const;

  const Settings& settings_;
  const Scheme& scheme_;
  DurableImage image_;
  std::vector<ReencryptionStatus> reencryptions_;
  std::optional<Alarm> alarm_;
  std::optional<std::vector<BlockNumber>> suspects_;
  std::vector<Commit> commits_;
  RecoveryCost cost_;
};

}  // namespace secnvm
