// Chooses the channel's next command. Each bank proposes one, and the earliest that the chips allow
// wins. Refreshes and the closing of idle rows compete in the same way.
#pragma once

#include "nvm/ddr4/bank_queue.h"
#include "nvm/ddr4/chips.h"

namespace secnvm::nvm::ddr4 {

struct Issued {
  Command command;
  // If the command was a request's last burst: the request, and when its data has crossed the bus.
  std::optional<Request> finished;
  Time data_ends{};
};

class Scheduler {
 public:
  Scheduler(const Settings& settings, const Geometry& geometry, const Timings& timings,
            Statistics& statistics);

  void add(const Request& request, Time now);
  // What comes next unless a request is added first. There is always something: a refresh.
  [[nodiscard]] Proposal next() const;
  Issued issue(const Proposal& proposal);

  // For a channel without requests. If the next command is a punctual refresh, only counts that
  // rank's refreshes before `limit`, except for the last. Says whether it skipped any.
  bool skip_refreshes(const Command& command, Time limit);

  void serialize(Archive& archive) {
    archive(chips_, queues_, timeouts_, refresh_due_, present_, next_turn_, bus_overtakes_);
  }

 private:
  [[nodiscard]] Proposal propose_for(size_t bank) const;
  [[nodiscard]] Proposal propose_for_request(size_t bank) const;
  [[nodiscard]] Command timed(Command::Kind kind, BankRow location, Time wanted = {}) const;
  void begin_request(const Proposal& proposal);

  Geometry geometry_;
  Timings timings_;
  Statistics& statistics_;
  Time row_timeout_;
  uint64_t row_hit_cap_;
  uint64_t bus_cap_;
  Time read_handicap_;

  Chips chips_;
  std::vector<BankQueue> queues_;
  std::vector<Time> timeouts_;
  std::vector<Time> refresh_due_;
  Time present_{};
  uint64_t next_turn_ = 0;
  uint64_t bus_overtakes_ = 0;
};

}  // namespace secnvm::nvm::ddr4
