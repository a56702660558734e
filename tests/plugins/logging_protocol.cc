// A tree protocol with a kind of block, a region and a register of its own. Each write logs its
// number in a ring, and recovery checks the ring against the register.
#include "kernel/tally.h"
#include "policies/recovery_workspace.h"

namespace secnvm {
namespace {

constexpr uint64_t ring_blocks = 4;
const BlockKind ring = declare_block_kind(16, {"ring", "Blocks of the ring"});
const Register logged = declare_registers(64, "ring's head");

const Text fault{policy_section, "ring.fault", "", "What it leaves out: record, path or room."};
const Statistic evictions_heard =
    policy_section.sum("ring.evictions", "blocks", "Evictions that the protocol heard of.");

class Logging final : public TreeProtocol {
 public:
  Logging(const Settings& settings, const Scheme& scheme)
      : TreeProtocol(scheme), fault_(fault(settings)) {}

  [[nodiscard]] Footprint footprint() const override {
    Footprint footprint = TreeProtocol::footprint();
    if (fault_ != "room") ++footprint.blocks_per_write;
    footprint.regions.push_back({ring, ring_blocks});
    footprint.non_volatile_bytes["ring's head"] = sizeof(uint64_t);
    return footprint;
  }

  [[nodiscard]] Path path_of_write(BlockNumber counters, const Chip& chip) const override {
    return fault_ == "path" ? Path{1, 1} : TreeProtocol::path_of_write(counters, chip);
  }

  void written(BlockNumber counters, Sealing& sealing) override {
    TreeProtocol::written(counters, sealing);
    const uint64_t number = sealing.chip().registers().read(logged) + 1;
    sealing.set(logged, number);
    if (fault_ != "record") sealing.write(place_of(number), record_of(number));
  }

  void evicted(BlockNumber /*block*/, bool /*dirty*/, Chip& /*chip*/) override {
    tally_.add(evictions_heard);
  }

  DirtyNodes recover(RecoveryWorkspace& workspace) const override {
    const uint64_t number = workspace.image().read(logged);
    if (workspace.read(place_of(number)) != record_of(number)) {
      workspace.raise({"ring", "the ring does not end at its head"});
    }
    return TreeProtocol::recover(workspace);
  }

 private:
  [[nodiscard]] BlockNumber place_of(uint64_t number) const {
    return scheme_.layout.block_in(ring, number % ring_blocks);
  }
  [[nodiscard]] Block record_of(uint64_t number) const {
    Block record(scheme_.layout.block_bytes());
    scheme_.digests->set_entry(record, 0, number);
    return record;
  }

  const std::string fault_;
  const Tally tally_;
};

const bool registered = reach_axis.add<ReachOf<Logging>>("ring", "Eager, with a ring of records.");

}  // namespace
}  // namespace secnvm
