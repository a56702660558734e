#include "audit/resumption.h"

namespace secnvm {

Resumption resume_from(BoundaryLogReader log, Time instant) {
  using Kind = BoundaryEvent::Kind;
  Resumption resumption;
  std::map<Ticket, BoundaryEvent> in_flight;
  while (const std::optional<BoundaryEvent> event = log.next()) {
    if (event->time > instant) {
      if (event->kind != Kind::acknowledged) resumption.requests.push_back(*event);
    } else if (event->kind == Kind::write) {
      in_flight[event->write] = *event;
    } else if (event->kind == Kind::acknowledged) {
      const auto done = in_flight.extract(event->write);
      if (done) resumption.memory[event->block] = done.mapped().value;
    }
  }
  for (auto write = in_flight.rbegin(); write != in_flight.rend(); ++write) {
    resumption.requests.push_front(write->second);
  }
  return resumption;
}

}  // namespace secnvm
