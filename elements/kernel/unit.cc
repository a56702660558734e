#include "kernel/unit.h"

namespace secnvm {

// Bad input goes to the conductor, so that a run on many ranks ends in order with one message.
template <class Handler>
void Unit::guarded(Handler handler) {
  if (halted_) return;
  try {
    handler();
  } catch (const InputError& error) {
    if (links(control_port) == 0) throw;
    halted_ = true;
    host_->send(control_port, BadInput{error.what()}, {});
  }
}

void Unit::attach(Host& host, std::string name) {
  host_ = &host;
  name_ = std::move(name);
}

void Unit::start() {
  guarded([&] { on_start(); });
}

void Unit::deliver(Port port, Message& message) {
  guarded([&] {
    if (observer_) observer_->received(now(), port, message);
    if (port.kind == control_port.kind) return obey(message);
    ++activity_.received;
    on_message(port, message);
  });
}

void Unit::expire(Timer timer) {
  --activity_.timers_pending;
  ++activity_.timers_expired;
  guarded([&] {
    note("timer");
    on_timer(timer);
  });
}

void Unit::serialize(Archive& archive) {
  archive(statistics_, activity_, halted_);
  if (observer_) archive(*observer_);
  serialize_state(archive);
}

void Unit::send(Port port, Message&& message, Time delay) {
  ++activity_.sent;
  if (observer_) observer_->sent(now(), port, message, delay);
  host_->send(port, std::move(message), delay);
}

void Unit::set_timer(Timer timer, Time delay) {
  ++activity_.timers_pending;
  host_->set_timer(timer, delay);
}

void Unit::obey(Message& message) {
  dispatch(
      message,
      [&](Phase phase) {
        if (phase == Phase::measure) statistics_ = {};
        on_phase(phase);
      },
      [&](Probe) {
        Activity activity = activity_;
        on_probe(activity);
        host_->send(control_port, activity, {});
      },
      [&](Gather) {
        Report report;
        on_report(report);
        report.statistics = statistics_;
        for (std::string& wait : report.waits) wait.insert(0, name_ + ": ");
        host_->send(control_port, std::move(report), {});
      });
}

}  // namespace secnvm
