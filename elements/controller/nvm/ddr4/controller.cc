#include "nvm/ddr4/controller.h"

#include "nvm/ddr4/statistics.h"

namespace secnvm::nvm::ddr4 {

Controller::Controller(const Settings& settings, Statistics& statistics)
    : geometry_(settings),
      timings_(settings),
      statistics_(statistics),
      queues_(settings, geometry_.banks(), statistics),
      scheduler_(settings, geometry_, timings_, statistics),
      next_(scheduler_.next()) {}

void Controller::add(Ticket ticket, BlockNumber block, bool is_write, Time now) {
  ensure(next_.command.at >= now, "DDR4 has caught up before it takes a request");
  queues_.add({ticket, geometry_.locate(block), is_write, now});
  release_and_plan(now);
}

std::optional<Issued> Controller::issue_before(Time limit) {
  while (queues_.deadline() < limit && queues_.deadline() <= next_.command.at) {
    release_and_plan(queues_.deadline());
  }
  if (next_.command.at >= limit) return {};
  while (queues_.empty() && scheduler_.skip_refreshes(next_.command, limit)) {
    next_ = scheduler_.next();
  }
  const Issued issued = scheduler_.issue(next_);
  if (issued.finished) retire(*issued.finished, issued.data_ends);
  release_and_plan(issued.command.at);
  return issued;
}

Time Controller::earliest_answer() const {
  if (queues_.empty()) return never;
  return std::min(next_.command.at, queues_.deadline()) + std::min(timings_.cl, timings_.cwl) +
         timings_.burst;
}

void Controller::release_and_plan(Time now) {
  while (const std::optional<Request> request = queues_.release(now)) scheduler_.add(*request, now);
  next_ = scheduler_.next();
}

void Controller::retire(const Request& request, Time data_ends) {
  queues_.retire(request);
  if (request.is_write) return;
  statistics_.add(reads_served);
  statistics_.add(read_time, data_ends - request.arrival);
}

}  // namespace secnvm::nvm::ddr4
