#include "nvm/ddr4/scheduler.h"

#include <tuple>

#include "nvm/ddr4/data_bus_contest.h"
#include "nvm/ddr4/statistics.h"

namespace secnvm::nvm::ddr4 {
namespace {

using Kind = Command::Kind;
using Purpose = Proposal::Purpose;

void keep_better(Proposal& best, const Proposal& other) {
  if (std::tie(other.command.at, other.purpose, other.turn) <
      std::tie(best.command.at, best.purpose, best.turn)) {
    best = other;
  }
}

}  // namespace

Scheduler::Scheduler(const Settings& settings, const Geometry& geometry, const Timings& timings,
                     Statistics& statistics)
    : geometry_(geometry),
      timings_(timings),
      statistics_(statistics),
      row_timeout_(timings.edge(row_timeout(settings))),
      row_hit_cap_(row_hit_cap(settings)),
      bus_cap_(bus_cap(settings)),
      read_handicap_(bus_order(settings) == "data" ? timings.cl - timings.cwl : Time{}),
      chips_(geometry, timings),
      queues_(geometry.banks()),
      timeouts_(geometry.banks()) {
  // The ranks take turns, so that the others can work meanwhile.
  for (size_t rank = 1; rank <= geometry.ranks(); ++rank) {
    refresh_due_.push_back(timings.edge(timings.refi * rank / geometry.ranks()));
  }
}

void Scheduler::add(const Request& request, Time now) {
  present_ = timings_.edge(now);
  queues_[request.location.bank].add({request, next_turn_++, geometry_.bursts_per_block()});
}

Proposal Scheduler::next() const {
  Proposal best;
  DataBusContest data_bus(read_handicap_);
  for (size_t rank = 0; rank < refresh_due_.size(); ++rank) {
    const size_t first = rank * geometry_.banks_per_rank();
    bool all_closed = true;
    for (size_t bank = first; bank < first + geometry_.banks_per_rank(); ++bank) {
      const bool is_open = chips_.open_row(bank).has_value();
      all_closed = all_closed && !is_open;
      // Most banks are idle, and this loop is where the real time goes.
      if (queues_[bank].empty() &&
          (!is_open || std::min(timeouts_[bank], refresh_due_[rank]) > best.command.at)) {
        continue;
      }
      const Proposal proposal = propose_for(bank);
      if (proposal.purpose == Purpose::transfer) {
        data_bus.enter(proposal);
      } else {
        keep_better(best, proposal);
      }
    }
    if (all_closed && refresh_due_[rank] <= best.command.at) {
      keep_better(best, {timed(Kind::refresh, {first}, refresh_due_[rank]), Purpose::refresh});
    }
  }
  keep_better(best, data_bus.winner(bus_overtakes_ < bus_cap_));
  return best;
}

Proposal Scheduler::propose_for(size_t bank) const {
  const bool is_open = chips_.open_row(bank).has_value();
  const Time refresh_due = refresh_due_[geometry_.rank_of(bank)];
  if (!queues_[bank].empty()) {
    // A refresh that is due waits only for the requests that have their rows already.
    const Proposal proposal = propose_for_request(bank);
    if (proposal.command.at < refresh_due || (is_open && queues_[bank].has_begun()))
      return proposal;
  } else if (timeouts_[bank] < refresh_due) {
    return {timed(Kind::precharge, {bank}, timeouts_[bank]), Purpose::timeout};
  }
  if (!is_open) return {};
  return {timed(Kind::precharge, {bank}, refresh_due), Purpose::refresh};
}

Proposal Scheduler::propose_for_request(size_t bank) const {
  const std::optional<uint64_t> open_row = chips_.open_row(bank);
  const size_t place = queues_[bank].choose(open_row, row_hit_cap_);
  const BankQueue::Entry& entry = queues_[bank][place];
  const BankRow location = entry.request.location;
  if (open_row == location.row) {
    return {timed(entry.request.is_write ? Kind::write : Kind::read, location), Purpose::transfer,
            entry.turn, place};
  }
  return {timed(open_row ? Kind::precharge : Kind::activate, location), Purpose::change_row,
          entry.turn, place};
}

Command Scheduler::timed(Kind kind, BankRow location, Time wanted) const {
  return {kind, location, std::max({chips_.earliest(kind, location.bank), wanted, present_})};
}

Issued Scheduler::issue(const Proposal& proposal) {
  const Command& command = proposal.command;
  const size_t bank = command.location.bank;
  chips_.execute(command);
  switch (proposal.purpose) {
    case Purpose::refresh:
      if (command.kind != Kind::refresh) break;
      statistics_.add(refreshes);
      refresh_due_[geometry_.rank_of(bank)] += timings_.refi;
      break;
    case Purpose::timeout:
      statistics_.add(row_timeouts);
      break;
    case Purpose::change_row:
      begin_request(proposal);
      break;
    case Purpose::transfer:
      begin_request(proposal);
      statistics_.add(bus_time, timings_.burst);
      timeouts_[bank] = command.at + row_timeout_;
      bus_overtakes_ = proposal.overtakes_on_bus ? bus_overtakes_ + 1 : 0;
      return {command, queues_[bank].count_burst(), chips_.data_ends()};
  }
  return {command, std::nullopt};
}

// A request's first command tells what it found.
void Scheduler::begin_request(const Proposal& proposal) {
  const Command& command = proposal.command;
  BankQueue& queue = queues_[command.location.bank];
  if (queue.has_begun()) return;
  queue.begin(proposal.place);
  if (command.moves_data()) return statistics_.add(row_hits);
  statistics_.add(command.kind == Kind::activate ? row_misses : row_conflicts);
}

bool Scheduler::skip_refreshes(const Command& command, Time limit) {
  Time& due = refresh_due_[geometry_.rank_of(command.location.bank)];
  if (command.kind != Kind::refresh || command.at != due) return false;
  const int64_t skipped = (limit - Time(1) - due) / timings_.refi;
  statistics_.add(refreshes, skipped);
  due += skipped * timings_.refi;
  return skipped > 0;
}

}  // namespace secnvm::nvm::ddr4
