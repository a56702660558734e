// One core. It issues in program order, and goes on past unfinished loads, stores and flushes
// until a queue or the reorder window is full, an address depends on a load, or it meets a fence.
//
// It keeps its own time, which runs ahead of the simulation's while it stays in its private
// caches. Before anything that others could see, it sleeps until the simulation has caught up.
#pragma once

#include "front_end/issue_clock.h"
#include "front_end/memory_system.h"
#include "front_end/open_epoch.h"
#include "front_end/prefetcher.h"
#include "front_end/program.h"
#include "front_end/retire_queue.h"
#include "kernel/random.h"

namespace secnvm {

class Core {
 public:
  enum class State : uint8_t {
    running,
    asleep,  // until time()
    waits_for_load,
    waits_for_store,
    waits_for_flush,
    waits_for_evictions,
    warmed_up,
    finished,
  };

  Core(const Settings& settings, CorePlace place, CoreId id, TraceGroup& traces,
       MemorySystem& memory, Statistics& statistics);

  // Goes as far as it can, and leaves the reason for stopping in state().
  void run(Time now);
  void complete(const Waiter& waiter, Time now) {
    queue_of(waiter.kind).complete(waiter.entry, now);
  }
  void start_measuring(Time now) { measuring_since_ = now; }

  [[nodiscard]] State state() const { return state_; }
  [[nodiscard]] const Program& program() const { return program_; }
  [[nodiscard]] Time time() const { return clock_.time(); }
  [[nodiscard]] uint64_t slots_issued() const { return clock_.slots(); }

  void take_over(const StateFile& warm) { warm.load(program_, made_up_data_, prefetcher_); }
  void serialize(Archive& archive);

 private:
  // Each of these gives false, and sets the state, where the core has to stop.
  bool step();
  bool turn_batch();
  bool come_to_rest();
  bool compute();
  bool fence();
  bool end_epoch();
  bool touch_next_line();
  bool prefetch();
  bool keep_within_window();
  bool retire_oldest(Operation::Kind kind);
  bool await_address(const Operation& operation);
  bool await_all(Operation::Kind kind);
  bool await(Operation::Kind kind, std::optional<Time> done);
  bool catch_up();
  bool stop(State state);

  void move_data(LineSpan span);
  void finish_operation();
  RetireQueue& queue_of(Operation::Kind kind);

  CoreId id_;
  MemorySystem& memory_;
  Statistics& statistics_;
  uint64_t reorder_window_;
  Time run_ahead_;

  Program program_;
  IssueClock clock_;
  RetireQueue loads_;
  RetireQueue stores_;
  RetireQueue flushes_;
  OpenEpoch epoch_;
  Prefetcher prefetcher_;
  Random made_up_data_;
  State state_ = State::running;
  Time now_{};
  // The instructions or bytes of the current operation that are behind it.
  uint32_t done_ = 0;
  std::optional<Time> measuring_since_;
  std::optional<Time> fence_since_;
};

}  // namespace secnvm
