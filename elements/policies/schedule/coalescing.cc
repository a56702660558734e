// PLP §IV-B2, §V-C: out of order, and of two consecutive updates in an epoch, the leading one
// stops at their least common ancestor and leaves the rest of its path to the trailing one.
//
// Figure 5 chains three. Pairs turn its 12 updates into 9, and tree.coalescing=chains gives its 7.
// A hash that has started is not saved.
#include "kernel/mechanism.h"
#include "layout/arities.h"
#include "policies/schedule/level_pipeline.h"

namespace secnvm {
namespace {

const Choice coalescing_groups{
    policy_section,
    "tree.coalescing",
    "pairs",
    "Which updates the coalescing schedule joins.",
    {{"pairs", "An update joins one other at most (PLP §V-C)."},
     {"chains", "A trailing update may lead the next (PLP's Figure 5)."}}};

class Coalescing final : public Schedule {
 public:
  explicit Coalescing(const Settings& settings)
      : tracking_{persist_tracking_entries(settings), epoch_tracking_entries(settings)},
        arities_(settings),
        chains_(coalescing_groups(settings) == "chains"),
        levels_(hash_latency(settings), hash_interval(settings)),
        before_leader_(levels_) {}

  Booking book(Time now, const TreeUpdate& update) override {
    Booking booking;
    if (leader_) booking.leader = shorten(*leader_, now, update);
    before_leader_ = levels_;
    booking.done = levels_.book(now, update);
    leader_.reset();
    if (chains_ || !booking.leader) leader_ = Booked{update, now, booking.done};
    return booking;
  }

  [[nodiscard]] Tracking tracking() const override { return tracking_; }
  void serialize(Archive& archive) override { archive(levels_, before_leader_, leader_); }

 private:
  struct Booked {
    TreeUpdate update;
    Time ready{};
    Time done{};
  };

  // A hash that has started is not taken back, so a late follower joins higher up, or not at all.
  std::optional<Booking::Leader> shorten(Booked leader, Time now, const TreeUpdate& follower) {
    TreeUpdate& update = leader.update;
    if (!update.leaf || !follower.leaf || update.epoch != follower.epoch || leader.done <= now) {
      return {};
    }
    unsigned own = 0;
    for (uint64_t a = *update.leaf, b = *follower.leaf; a != b;) {
      const Divisor& arity = arities_.at(++own);
      a = a / arity;
      b = b / arity;
    }
    while (own < update.hashes && levels_.last_start(own) < now) ++own;
    if (own >= update.hashes) return {};

    coalescing_.fire();
    update.hashes = own;
    levels_ = before_leader_;
    levels_.book(leader.ready, update);
    return Booking::Leader{update.job, own};
  }

  Mechanism coalescing_{"coalesced tree update"};
  Tracking tracking_;
  Arities arities_;
  bool chains_;
  LevelPipeline levels_;
  // The latest booking, if it may lead, and the levels as they were without it.
  LevelPipeline before_leader_;
  std::optional<Booked> leader_;
};

const bool registered = schedule_axis.add<Coalescing>(
    "coalescing", "Out of order, and neighbouring updates share their common path.");

}  // namespace
}  // namespace secnvm
