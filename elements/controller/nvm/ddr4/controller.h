// How long DDR4 takes, apart from what it stores. Nothing ticks: the owner asks for the commands
// that lie before some time, and they are worked out then, however long ago they were due.
#pragma once

#include "nvm/ddr4/request_queues.h"
#include "nvm/ddr4/scheduler.h"

namespace secnvm::nvm::ddr4 {

class Controller {
 public:
  Controller(const Settings& settings, Statistics& statistics);

  // Every command before `now` must have been issued.
  void add(Ticket ticket, BlockNumber block, bool is_write, Time now);
  // Issues the next command, if it comes before `limit`.
  std::optional<Issued> issue_before(Time limit);
  // No data of a command yet to be issued ends before this. `never` if no request waits.
  [[nodiscard]] Time earliest_answer() const;

  void serialize(Archive& archive) { archive(queues_, scheduler_, next_); }

 private:
  void release_and_plan(Time now);
  void retire(const Request& request, Time data_ends);

  Geometry geometry_;
  Timings timings_;
  Statistics& statistics_;

  RequestQueues queues_;
  Scheduler scheduler_;
  Proposal next_;
};

}  // namespace secnvm::nvm::ddr4
