// Osiris without its ECC bits. A counter block is persisted at every Nth value of a counter, and
// recovery finds a lost counter by trying the candidates against the data's MAC.
#include <map>

#include "kernel/tally.h"
#include "policies/recovery_workspace.h"

namespace secnvm {
namespace {

const Count trial_interval{policy_section,
                           "mac_trial.interval",
                           "6",
                           "1",
                           "128",
                           "With mac-trial, every Nth value of a counter is persisted."};
const Statistic skipped =
    policy_section.sum("mac_trial.skipped", "updates", "Counter updates that were left on chip.");

class MacTrial final : public Persistence {
 public:
  explicit MacTrial(const Settings& settings) : interval_(trial_interval(settings)) {
    if (mac_axis(settings) != "separate" || mac_persistence_axis(settings) != "write-through" ||
        counter_format_axis(settings) != "split") {
      counter_persistence_axis.refuse(
          settings, "it needs split counters, and separate MACs that are written through");
    }
  }

  [[nodiscard]] Action on_change(const MetadataChange& change) override {
    if (change.overflowed || change.jumped) return Action::write_block;
    if (change.counter % interval_ == 0) return Action::write_block;
    tally_.add(skipped);
    return Action::keep_dirty;
  }

  [[nodiscard]] bool durable() const override { return true; }

  void recover(RecoveryWorkspace& workspace, BlockKind /*kind*/) const override {
    // Hardware would scan all of memory, so that is billed. Only written blocks need a visit.
    const Layout& layout = workspace.scheme().layout;
    workspace.count_reads(BlockKind::counter, layout.nodes_at(0));
    workspace.count_reads(BlockKind::mac, layout.data_blocks() / macs_per_block);
    workspace.count_reads(BlockKind::data, layout.data_blocks());
    workspace.count_hashes(layout.data_blocks());

    std::map<BlockNumber, Block> pages;
    for (const BlockNumber data : workspace.image().written({0}, {layout.data_blocks()})) {
      if (workspace.reencryption_of(data) != nullptr) continue;  // A later stage finishes it.
      const BlockNumber page = layout.counter_of(data).block;
      if (pages.count(page) == 0) pages[page] = workspace.check_signature(page);
      repair(workspace, data, pages[page]);
    }
    for (const auto& [page, counters] : pages) {
      if (counters != workspace.check_signature(page)) workspace.write(page, counters);
    }
  }

 private:
  // If no candidate fits, the counter stays as it is, and the tree raises the alarm.
  void repair(RecoveryWorkspace& workspace, BlockNumber data, Block& counters) const {
    const Scheme& scheme = workspace.scheme();
    const Block ciphertext = workspace.image().read(data);
    const Slot mac = scheme.layout.mac_of(data);
    const Mac stored = mac_in(workspace.image().read(mac.block), mac.index);

    Block candidate = counters;
    for (uint64_t tries = 1; tries <= interval_; ++tries) {
      if (scheme.mac->compute(ciphertext, data, scheme.counter_value(candidate, data)) == stored) {
        counters = candidate;
        return;
      }
      const Raise next = scheme.counters->incremented(scheme.layout.counter_of(data), candidate);
      if (next.overflowed) return;
      candidate = next.counters;
      workspace.count_hashes(1);
    }
  }

  uint64_t interval_;
  Tally tally_;
};

const bool registered = counter_persistence_axis.add<MacTrial>(
    "mac-trial", "At every Nth update; recovery finds the rest by the MACs.");

}  // namespace
}  // namespace secnvm
