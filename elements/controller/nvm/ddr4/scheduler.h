// Chooses the channel's next command. Each bank proposes one, and the earliest that the chips allow
// wins. Refreshes and the closing of idle rows compete in the same way.
//
// In one clock, a refresh goes before a burst, and a burst before an activate or a precharge. Ties
// go to the oldest request. A block of 128 or 256 bytes is two or four bursts from one row.
#pragma once

#include <deque>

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
  [[nodiscard]] Proposal next();
  Issued issue(const Proposal& proposal);

  // For a channel without requests. If the next command is a punctual refresh, only counts that
  // rank's refreshes before `limit`, except for the last. Says whether it skipped any.
  bool skip_refreshes(const Command& command, Time limit);

  void serialize(Archive& archive) {
    archive(chips_, queues_, wishes_, transfers_, row_changes_, idle_rows_, timeouts_, refresh_due_,
            present_, next_turn_, bus_overtakes_);
  }

 private:
  struct Transfer {
    uint64_t turn = 0;
    uint32_t bank = 0;
    uint16_t rank = 0;
    bool is_write = false;
  };
  struct RowChange {
    // What the chips allowed when they were last asked. Other banks' commands only delay it.
    Time not_before{};
    size_t bank = 0;
  };
  struct IdleRow {
    Time timeout{};
    size_t bank = 0;
  };

  void withdraw_wish(size_t bank);
  void make_wish(size_t bank);
  [[nodiscard]] Time time_of_wish(size_t bank) const;
  [[nodiscard]] bool yields_to_refresh(size_t bank, Time at) const;
  [[nodiscard]] Proposal best_transfer() const;
  void offer_row_changes(Proposal& best);
  [[nodiscard]] bool is_still_idle(const IdleRow& row) const;
  void offer_timeouts(Proposal& best);
  void offer_refresh(size_t rank, Proposal& best) const;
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
  // By bank: its next command, if it has requests. Only its time depends on other banks.
  std::vector<Proposal> wishes_;
  // Each wish is listed in one of these, with enough to rule most out without asking the chips.
  std::vector<Transfer> transfers_;  // Oldest first.
  std::vector<RowChange> row_changes_;
  // The rows whose banks have run out of requests, soonest first. Some have been used or closed
  // since.
  std::deque<IdleRow> idle_rows_;
  std::vector<Time> timeouts_;
  std::vector<Time> refresh_due_;
  Time present_{};
  uint64_t next_turn_ = 0;
  uint64_t bus_overtakes_ = 0;
};

}  // namespace secnvm::nvm::ddr4
