// One update at a time, level after level.
#include "policies/schedule/schedule.h"
#include "policies/tree/integrity_tree.h"

namespace secnvm {
namespace {

class Serial final : public Schedule {
 public:
  explicit Serial(const Settings& settings)
      : hash_(tree_axis(settings) != "none" ? hash_latency(settings) : Time{}) {}

  Booking book(Time now, const TreeUpdate& update) override {
    free_at_ = std::max(free_at_ + update.stall, now) + update.hashes * hash_;
    return {free_at_, {}};
  }

  void serialize(Archive& archive) override { archive(free_at_); }

 private:
  Time hash_;
  Time free_at_{};
};

const bool registered = schedule_axis.add<Serial>("serial", "One update at a time.");

}  // namespace
}  // namespace secnvm
