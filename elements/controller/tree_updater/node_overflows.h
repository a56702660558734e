// The pace of overflows in tree nodes. Each takes one of the engine's places for overflows, and has
// its children signed again, a window of them at a time.
#pragma once

#include <deque>
#include <unordered_map>

#include "kernel/unit.h"
#include "layout/on_chip/overflows.h"
#include "tree_updater/declarations.h"

namespace secnvm::tree_updater {

class NodeOverflows {
 public:
  NodeOverflows(Outlet unit, const Settings& settings)
      : unit_(unit),
        window_(reencryption_window(settings)),
        covers_queue_(window_covers_queue(settings)) {}

  [[nodiscard]] bool has_place() const { return has_place_; }
  void await_place(Ticket write_back) {
    if (waiting_.empty()) unit_.send(engine_port, OverflowPlace::wanted);
    waiting_.push_back(write_back);
  }
  // Gives the write-backs that may try again. Then the place goes back, unless one has taken it.
  std::vector<Ticket> grant_place() {
    has_place_ = true;
    return std::exchange(waiting_, {});
  }
  void return_unused_place() {
    if (std::exchange(has_place_, false)) unit_.send(engine_port, OverflowPlace::returned);
  }

  void start(Ticket overflow, const std::vector<BlockNumber>& children) {
    ensure(std::exchange(has_place_, false), "a node overflows only with a place for it");
    overflows_[overflow].children.assign(children.begin(), children.end());
  }
  // The next child for which the window has room. With the last one done, the overflow ends.
  std::optional<BlockNumber> enter_window(Ticket overflow) {
    Overflow& work = overflows_.at(overflow);
    if (!work.children.empty() && work.in_flight < window_) {
      ++work.in_flight;
      const BlockNumber child = work.children.front();
      work.children.pop_front();
      return child;
    }
    if (work.in_flight > 0) return {};
    overflows_.erase(overflow);
    unit_.send(engine_port, OverflowPlace::returned);
    return {};
  }
  // Whether the child may leave the window now. Otherwise it may when a WriteWatch comes back.
  [[nodiscard]] bool committed(Ticket overflow, BlockNumber child) const {
    if (covers_queue_) unit_.send(queue_port, WriteWatch{overflow, child});
    return !covers_queue_;
  }
  void leave_window(Ticket overflow) { --overflows_.at(overflow).in_flight; }

  void serialize(Archive& archive) { archive(overflows_, waiting_, has_place_); }

 private:
  struct Overflow {
    std::deque<BlockNumber> children;
    unsigned in_flight = 0;

    void serialize(Archive& archive) { archive(children, in_flight); }
  };

  Outlet unit_;
  const uint64_t window_;
  const bool covers_queue_;

  std::unordered_map<Ticket, Overflow> overflows_;
  std::vector<Ticket> waiting_;
  bool has_place_ = false;
};

}  // namespace secnvm::tree_updater
