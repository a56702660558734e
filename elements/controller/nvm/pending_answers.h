// What the write-pending queue will hear, once the memory has taken its time.
#pragma once

#include "kernel/message.h"
#include "kernel/table.h"

namespace secnvm::nvm {

class PendingAnswers {
 public:
  Ticket keep(Message&& answer) {
    answers_[next_ticket_] = std::move(answer);
    return next_ticket_++;
  }
  Message take(Ticket ticket) {
    Message answer = std::move(answers_.at(ticket));
    answers_.erase(ticket);
    return answer;
  }
  [[nodiscard]] size_t size() const { return answers_.size(); }

  void serialize(Archive& archive) { archive(answers_, next_ticket_); }

 private:
  Table<Ticket, Message> answers_;
  Ticket next_ticket_ = 0;
};

}  // namespace secnvm::nvm
