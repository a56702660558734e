// Hands one core's program to Ariel, a cycle's worth at a time, and follows what Ariel issues.
// Ariel knows no dependences, so it is here that a dependent access waits for its address.
#pragma once

#include <deque>
#include <unordered_map>
#include <unordered_set>

#include "front_end/program.h"
#include "hosts/sst/ariel/load_checker.h"
#include "kernel/random.h"
#include "kernel/warm_state.h"

namespace secnvm::ariel {

class CoreFeed {
 public:
  enum class State : uint8_t { running, warmed_up, finished };

  CoreFeed(const Settings& settings, CorePlace place, size_t id, TraceGroup& traces,
           LoadChecker& checker, Statistics& statistics);

  [[nodiscard]] State state() const { return state_; }
  [[nodiscard]] const Program& program() const { return program_; }
  [[nodiscard]] size_t unanswered() const { return in_flight_.size(); }

  void take_over(const StateFile& warm) { warm.load(program_, made_up_data_); }

  // Just before Ariel's own cycle. Tells whether it wrote anything.
  bool tick(Tunnel& tunnel, Time now);
  void start_measuring(Time now);

  // False unless this is the access that was written next.
  [[nodiscard]] bool issue(Ticket ticket, const Instruction& access);
  void answer(Ticket ticket, const std::vector<uint8_t>& data);

 private:
  struct Access {
    Instruction instruction;
    uint64_t loads_before = 0;
  };

  [[nodiscard]] bool has_address(const Operation& operation) const;
  bool step(Tunnel& tunnel, Time now);
  bool pass_fence(const Tunnel& tunnel, Time now);
  bool turn_batch(const Tunnel& tunnel, Time now);
  void write_next_piece(Tunnel& tunnel);
  [[nodiscard]] Instruction next_piece();
  void finish_operation();
  [[nodiscard]] bool at_rest(const Tunnel& tunnel) const {
    return tunnel.empty(id_) && unissued_.empty() && in_flight_.empty();
  }

  const size_t id_;
  const size_t line_bytes_;
  LoadChecker& checker_;
  Statistics& statistics_;

  Program program_;
  Random made_up_data_;
  State state_ = State::running;
  uint32_t done_ = 0;  // Bytes or instructions of the current operation.
  std::deque<Access> unissued_;
  std::unordered_map<Ticket, Access> in_flight_;
  uint64_t loads_written_ = 0;
  std::unordered_set<uint64_t> unfinished_loads_;  // Each by its loads_before.
  bool behind_fence_ = false;
  std::optional<Time> fence_since_;
  std::optional<Time> measuring_since_;
};

}  // namespace secnvm::ariel
