// The partial updates that a channel holds, in its combining buffer and then in its FIFO, and what
// the eviction of the oldest asks of the metadata caches (Thoth §IV).
#pragma once

#include "kernel/mechanism.h"
#include "partial_update_buffer/combining_buffer.h"
#include "partial_update_buffer/eviction_rule.h"
#include "partial_update_buffer/fifo.h"
#include "partial_update_buffer/statistics.h"
#include "policies/scheme.h"

namespace secnvm::pub {

class UpdateLog {
 public:
  enum class Inserted : uint8_t { merged, combined, pushed_out_a_block };

  UpdateLog(const Settings& settings, const Scheme& scheme, const DurableImage& image,
            Statistics& tally);

  [[nodiscard]] const EntryFormat& format() const { return format_; }
  [[nodiscard]] const Fifo& fifo() const { return fifo_; }
  [[nodiscard]] uint64_t free_entries() const {
    return combining_.free_entries() + fifo_.free_blocks() * format_.entries_per_block();
  }

  Inserted insert(const PartialUpdate& update, Commit& commit);
  // The blocks to write before the oldest one of the FIFO, with these updates, may be dropped.
  PersistBlocks needs_of(const std::vector<PartialUpdate>& victims, const CopyStates& copies);
  void drop_oldest(Commit& commit);
  // Gives each entry of the combining buffer the MAC that `mac_of` has for it.
  template <class MacOf>
  void replace_macs(MacOf mac_of, Commit& commit) {
    combining_.replace_macs(mac_of, commit);
  }

  void serialize(Archive& archive) { archive(combining_, fifo_); }

 private:
  void decide(BlockNumber block, bool status, const CopyState& copy, const EvictionClasses& classes,
              std::vector<BlockNumber>& to_persist);

  const Scheme& scheme_;
  Statistics& tally_;
  const EntryFormat format_;
  const std::unique_ptr<const MergeRule> merge_rule_;
  const std::unique_ptr<const EvictionRule> eviction_rule_;
  const Mechanism merge_{"merge in the combining buffer"};
  const Mechanism wrap_{"wrap of the PUB"};
  const Mechanism last_counter_;
  const Mechanism last_mac_;

  CombiningBuffer combining_;
  Fifo fifo_;
};

}  // namespace secnvm::pub
