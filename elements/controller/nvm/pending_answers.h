// What the write-pending queue will hear, once the memory has taken its time.
#pragma once

#include "kernel/table.h"
#include "nvm/contents.h"

namespace secnvm::nvm {

class PendingAnswers {
 public:
  Ticket keep(Message&& answer) {
    answers_[next_ticket_] = std::move(answer);
    return next_ticket_++;
  }
  void send(Outlet unit, Ticket ticket, Time delay = {}) {
    Message& answer = answers_.at(ticket);
    const auto* data = std::get_if<BlockData>(&answer);
    unit.slices().end(data != nullptr ? Work{"reads", data->ticket}
                                      : Work{"writes", std::get<BlockWritten>(answer).block.value},
                      delay);
    unit.send(queue_port, std::move(answer), delay);
    answers_.erase(ticket);
  }
  [[nodiscard]] size_t size() const { return answers_.size(); }

  void serialize(Archive& archive) { archive(answers_, next_ticket_); }

 private:
  Table<Ticket, Message> answers_;
  Ticket next_ticket_ = 0;
};

}  // namespace secnvm::nvm
