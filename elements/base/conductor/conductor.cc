// The conductor takes a run through its phases: warm-up, measurement, drain, report. It has
// the measurement cut into batches as the front ends pass their marks.
//
// It is also the watchdog. Its links are equally long and control ports come first, so a probe
// sees every unit at one instant. If all messages sent have arrived and no timer is set, nothing
// will ever happen again: that is the end of a phase if the front ends are done, else a stall.
#include <algorithm>

#include "conductor/mark_count.h"
#include "kernel/text.h"
#include "kernel/unit_type.h"

namespace secnvm {
namespace {

constexpr Port front_end_port{1};
constexpr Port unit_port{2};

Section section;
const Interval probe_interval{
    section, "conductor.probe_interval",
    "100us", "1ns",
    "1s",    "How often the watchdog looks for a stall. Changes no statistic."};
const Count livelock_messages{
    section,         "conductor.livelock_messages",
    "50000000",      "1000",
    "1000000000000", "So many messages and timers with no progress at any front end are a stall."};

class Conductor final : public Unit {
 public:
  explicit Conductor(const Settings& settings)
      : interval_(probe_interval(settings)), livelock_messages_(livelock_messages(settings)) {}

 private:
  void on_start() override {
    marks_.start(links(front_end_port));
    set_timer({}, interval_);
  }

  void on_timer(Timer /*timer*/) override { ask_all(Probe{}); }

  void on_message(Port port, Message& message) override {
    if (ended_) return;
    dispatch(
        message, [&](Milestone milestone) { reach(milestone, port); },
        [&](Activity& activity) { collect(activity); }, [&](Report& report) { collect(report); },
        [&](BadInput& bad) {
          end({Outcome::Status::bad_input, bad.message, {}, {}});
        });
  }

  void reach(Milestone milestone, Port from) {
    if (milestone == Milestone::cut_short) {
      cut_short_ = true;
      ask_all(Gather{});
    } else if (milestone == Milestone::finished) {
      ++finished_;
      count_marks(milestone, from);
    } else if (milestone == Milestone::mark) {
      count_marks(milestone, from);
    } else if (++warmed_up_ == links(front_end_port)) {
      enter(Phase::measure);
    }
  }

  void count_marks(Milestone milestone, Port from) {
    if (from.kind != front_end_port.kind) return;
    if (milestone == Milestone::mark) {
      marks_.pass(from.index);
    } else {
      marks_.finish(from.index);
    }
    while (marks_.take_due_cut()) tell_all(Cut{});
  }

  void collect(const Activity& activity) {
    total_.sent += activity.sent;
    total_.received += activity.received;
    total_.timers_pending += activity.timers_pending;
    total_.timers_expired += activity.timers_expired;
    total_.progress += activity.progress;
    total_.unanswered += activity.unanswered;
    total_.busy_outside = total_.busy_outside || activity.busy_outside;
    if (--answers_due_ == 0) judge(std::exchange(total_, {}));
  }

  static uint64_t events(const Activity& all) { return all.sent + all.timers_expired; }

  void judge(const Activity& machine) {
    if (machine.progress != at_last_progress_.progress) at_last_progress_ = machine;
    // A phase that began while the probe was out may have woken a machine that it saw at rest.
    const bool at_rest = machine.sent == machine.received && machine.timers_pending == 0 &&
                         !std::exchange(phase_began_, false);
    const bool all_finished = finished_ == links(front_end_port);
    const bool may_wake = !all_finished && machine.busy_outside && machine.unanswered == 0;
    if (at_rest && all_finished && !drained_) {
      drained_ = true;
      enter(Phase::drain);
    } else if (at_rest && !may_wake) {
      if (!all_finished) stall_ = "the run stalled: nothing more can happen";
      return ask_all(Gather{});
    } else if (events(machine) - events(at_last_progress_) > livelock_messages_) {
      stall_ = "the run stalled: messages circulate, but no front end makes progress";
      return ask_all(Gather{});
    }
    set_timer({}, interval_);
  }

  void collect(Report& report) {
    gathered_.statistics.combine(report.statistics);
    gathered_.cuts.combine(report.cuts);
    gathered_.waits.insert(gathered_.waits.end(), report.waits.begin(), report.waits.end());
    keys_read_by_others_.insert(report.keys_read.begin(), report.keys_read.end());
    merge_firings(gathered_.mechanisms, report.mechanisms);
    std::vector<std::string>& warnings = gathered_.warnings;
    for (std::string& warning : report.warnings) {
      if (std::find(warnings.begin(), warnings.end(), warning) == warnings.end()) {
        warnings.push_back(std::move(warning));
      }
    }
    if (--answers_due_ == 0) conclude();
  }

  void conclude() {
    Outcome outcome{Outcome::Status::finished,      "",
                    gathered_.statistics.summary(), gathered_.warnings,
                    keys_read_by_others_,           gathered_.mechanisms};
    outcome.batches = gathered_.cuts.batches(gathered_.statistics);
    outcome.histograms = gathered_.statistics.histograms();
    if (stall_.empty() && !gathered_.waits.empty() && !cut_short_) {
      stall_ = "the run stalled: work is left over";
    }
    if (!stall_.empty()) {
      outcome.status = Outcome::Status::stalled;
      gathered_.waits.insert(gathered_.waits.begin(), stall_);
      outcome.message = joined(gathered_.waits, "\n  ");
    }
    end(std::move(outcome));
  }

  void end(Outcome outcome) {
    ended_ = true;
    finish(std::move(outcome));
  }

  void enter(Phase phase) {
    phase_began_ = true;
    tell_all(phase);
  }

  template <class Question>
  void ask_all(Question question) {
    answers_due_ = links(front_end_port) + links(unit_port);
    tell_all(question);
  }

  template <class Content>
  void tell_all(Content content) {
    for (const Port port : {front_end_port, unit_port}) {
      for (size_t index = 0; index < links(port); ++index) send(port[index], content);
    }
  }

  void serialize_state(Archive& archive) override {
    archive(warmed_up_, finished_, marks_, answers_due_, total_, at_last_progress_, phase_began_,
            drained_, cut_short_, ended_, stall_, gathered_, keys_read_by_others_);
  }

  const Time interval_;
  const uint64_t livelock_messages_;

  size_t warmed_up_ = 0;
  size_t finished_ = 0;
  MarkCount marks_;
  size_t answers_due_ = 0;
  Activity total_;
  Activity at_last_progress_;
  bool phase_began_ = false;
  bool drained_ = false;
  bool cut_short_ = false;
  bool ended_ = false;
  std::string stall_;
  Report gathered_;
  Settings::Keys keys_read_by_others_;
};

const bool registered = register_unit<Conductor>(
    "Conductor",
    "Resets the statistics after warm-up, drains the queues, gathers the result, and turns a "
    "stall into an error. A run has one, and its links must all be equally long.",
    {{"front_end", PortSpec::Links::numbered, "To the control port of each front end."},
     {"unit", PortSpec::Links::numbered, "To the control port of each other unit."}},
    {&section});

}  // namespace
}  // namespace secnvm
