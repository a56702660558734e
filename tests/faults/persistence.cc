// Faults in what a write does about its counter block or its MAC block.
#include "minor_mask.h"
#include "wrapped_persistence.h"

namespace secnvm::faults {
namespace {

template <const char* choice>
struct IgnoresOverflows : WrappedPersistence<choice> {
  using WrappedPersistence<choice>::WrappedPersistence;
  Persistence::Action on_change(const MetadataChange& change) override {
    MetadataChange ordinary = change;
    ordinary.overflowed = ordinary.jumped = false;
    return this->inner_->on_change(ordinary);
  }
};

struct NeverLogged : WrappedPersistence<partial_updates> {
  using WrappedPersistence::WrappedPersistence;
  bool logs_partial_updates() const override { return false; }
  void recover(RecoveryWorkspace& /*workspace*/, BlockKind /*kind*/) const override {}
};

struct CountsAllUpdates : WrappedPersistence<stop_loss> {
  using WrappedPersistence::WrappedPersistence;
  Action on_change(const MetadataChange& change) override {
    MetadataChange counted = change;
    counted.counter = ++updates;
    return inner_->on_change(counted);
  }
  void serialize(Archive& archive) override { archive(*inner_, updates); }

  uint64_t updates = 0;
};

// It writes blocks early, which is safe, but a warm-up does not hand its count over.
struct ForgetsItsCount : WrappedPersistence<stop_loss> {
  using WrappedPersistence::WrappedPersistence;
  Action on_change(const MetadataChange& change) override {
    return ++updates % 7 == 0 ? Action::write_block : inner_->on_change(change);
  }

  uint64_t updates = 0;
};

struct SkipsRepeats : WrappedPersistence<write_through> {
  using WrappedPersistence::WrappedPersistence;
  Action on_change(const MetadataChange& change) override {
    const bool repeats = change.block == last.block && change.index == last.index;
    last = change;
    return repeats ? Action::keep_dirty : inner_->on_change(change);
  }
  void serialize(Archive& archive) override { archive(*inner_, last); }

  MetadataChange last;
};

struct SkipsLastMac : WrappedPersistence<write_through> {
  using WrappedPersistence::WrappedPersistence;
  Action on_change(const MetadataChange& change) override {
    return change.index == macs_per_block - 1 ? Action::keep_dirty : inner_->on_change(change);
  }
};

struct SkipsZeroMinors : WrappedPersistence<write_through> {
  explicit SkipsZeroMinors(const Settings& settings)
      : WrappedPersistence(settings), mask(minor_mask(settings)) {}
  Action on_change(const MetadataChange& change) override {
    return (change.counter & mask) == 0 ? Action::keep_dirty : inner_->on_change(change);
  }

  uint64_t mask;
};

const bool persistences_registered =
    add_persistence<WrappedPersistence<write_through>>("sound-write-through", no_fault) &&
    counter_persistence_axis.add<IgnoresOverflows<partial_updates>>(
        "pub-ignores-overflows", "A new major stays on chip, though no entry can hold it.") &&
    counter_persistence_axis.add<IgnoresOverflows<stop_loss>>(
        "stop-loss-ignores-overflows", "An overflow is persisted only if it is an Nth update.") &&
    add_persistence<NeverLogged>("never-logged",
                                 "An entry that leaves the PUB never has this block written.") &&
    counter_persistence_axis.add<CountsAllUpdates>(
        "stop-loss-counts-all", "It persists every Nth update of all, and not of each counter.") &&
    counter_persistence_axis.add<ForgetsItsCount>(
        "forgets-its-count", "It also persists every seventh update, but serializes no count.") &&
    add_persistence<SkipsRepeats>("skips-repeats",
                                  "A second write in a row to one block is not written through.") &&
    mac_persistence_axis.add<SkipsLastMac>("skips-last-mac",
                                           "The last MAC of a block is not written through.") &&
    mac_persistence_axis.add<SkipsZeroMinors>(
        "skips-zero-minors", "It takes a re-encrypted block for unwritten, and keeps its MAC.");

}  // namespace
}  // namespace secnvm::faults
