// Faults in which parts of a write become durable together, and in when they do.
#include "built_in.h"
#include "layout/reencryption_status.h"
#include "policies/grouping/grouping.h"
#include "policies/schedule/schedule.h"

namespace secnvm::faults {
namespace {

constexpr char whole[] = "whole";
constexpr char root_apart[] = "root-apart";

template <const char* choice>
class WrappedGrouping : public Grouping {
 public:
  explicit WrappedGrouping(const Settings& settings)
      : inner_(built_in(grouping_axis, choice, settings)) {}

  Contract contract() const override { return inner_->contract(); }
  std::optional<Commit> split_off_first(Commit& commit) const override {
    return inner_->split_off_first(commit);
  }
  bool root_follows() const override { return inner_->root_follows(); }
  bool orders_roots() const override { return inner_->orders_roots(); }

 private:
  const std::unique_ptr<const Grouping> inner_;
};

// Moves the chosen items of a list to the end of another, and tells whether there were any.
template <class Item, class Predicate>
bool move_if(std::vector<Item>& from, std::vector<Item>& to, Predicate chosen) {
  const auto others = std::stable_partition(from.begin(), from.end(), chosen);
  const bool any = others != from.begin();
  to.insert(to.end(), from.begin(), others);
  from.erase(from.begin(), others);
  return any;
}

struct MacFirst : WrappedGrouping<whole> {
  using WrappedGrouping::WrappedGrouping;
  std::optional<Commit> split_off_first(Commit& commit) const override {
    Commit first;
    const auto is_mac = [](const BlockWrite& write) { return write.kind == BlockKind::mac; };
    if (!move_if(commit.blocks, first.blocks, is_mac)) return {};
    return first;
  }
};

struct StatusFirst : WrappedGrouping<whole> {
  using WrappedGrouping::WrappedGrouping;
  std::optional<Commit> split_off_first(Commit& commit) const override {
    Commit first;
    const auto is_status = [](const RegisterWrite& write) {
      return write.target.file == reencryption_registers.file;
    };
    if (!move_if(commit.registers, first.registers, is_status)) return {};
    return first;
  }
};

struct RecordLast : WrappedGrouping<whole> {
  using WrappedGrouping::WrappedGrouping;
  std::optional<Commit> split_off_first(Commit& commit) const override {
    const auto is_record = [](const BlockWrite& write) { return write.kind == BlockKind::shadow; };
    std::vector<BlockWrite> records;
    if (!move_if(commit.blocks, records, is_record)) return {};
    Commit first;
    first.blocks = std::exchange(commit.blocks, records);
    first.registers = std::exchange(commit.registers, {});
    first.pad = std::exchange(commit.pad, {});
    return first;
  }
};

struct PromisesAnyInstant : WrappedGrouping<root_apart> {
  using WrappedGrouping::WrappedGrouping;
  Contract contract() const override { return Contract::any_instant; }
};

class WrappedSchedule : public Schedule {
 public:
  explicit WrappedSchedule(const Settings& settings)
      : inner_(built_in(schedule_axis, "coalescing", settings)) {}

  Booking book(Time now, const TreeUpdate& update) override { return inner_->book(now, update); }
  Tracking tracking() const override { return inner_->tracking(); }
  void serialize(Archive& archive) override { inner_->serialize(archive); }

 protected:
  const std::unique_ptr<Schedule> inner_;
};

// A schedule decides no value, so the only harm that it can do is to end the run.
struct JoinsFinishedUpdates : WrappedSchedule {
  using WrappedSchedule::WrappedSchedule;
  Booking book(Time now, const TreeUpdate& update) override {
    Booking booking = inner_->book(now, update);
    if (!booking.leader && update.leaf && update.leaf == last.leaf) booking.leader = {last.job, 0};
    last = update;
    return booking;
  }
  void serialize(Archive& archive) override { archive(*inner_, last); }

  TreeUpdate last;
};

const bool commits_registered =
    grouping_axis.add<WrappedGrouping<whole>>("sound-whole", no_fault) &&
    grouping_axis.add<WrappedGrouping<root_apart>>("sound-root-apart", no_fault) &&
    grouping_axis.add<MacFirst>("mac-first", "The MAC block commits ahead of its data.") &&
    grouping_axis.add<StatusFirst>("status-first",
                                   "A block counts as re-encrypted before it is written.") &&
    grouping_axis.add<RecordLast>("record-last",
                                  "The shadow table hears of a node after the write commits.") &&
    grouping_axis.add<PromisesAnyInstant>("promises-any-instant",
                                          "The root follows, yet it promises every instant.") &&
    schedule_axis.add<WrappedSchedule>("sound-coalescing", no_fault) &&
    schedule_axis.add<JoinsFinishedUpdates>(
        "joins-finished-updates", "It joins the last update of the same leaf, even a done one.");

}  // namespace
}  // namespace secnvm::faults
