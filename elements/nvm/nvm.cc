// The memory: sparse contents, and banks that each serve one request at a time. A free bank takes
// its oldest read before any write, but a write that has started is not interrupted.
#include <deque>

#include "journal/journal.h"
#include "kernel/machine.h"
#include "kernel/table.h"
#include "kernel/unit_type.h"
#include "nvm/contents.h"
#include "nvm/parameters.h"
#include "nvm/pcm_timing.h"

namespace secnvm::nvm {
namespace {

Section bank_section;
const Statistic row_hits =
    bank_section.sum("nvm.row_hits", "blocks", "Reads that found their row open.");
const Statistic read_wait =
    bank_section.sum("nvm.read_wait_ps", "ps", "Time that reads waited for their bank, added up.");

class Nvm final : public Unit {
 public:
  explicit Nvm(const Settings& settings)
      : timing_(settings), contents_(settings, tally()), banks_(timing_.banks()) {}

 private:
  struct Read {
    BlockRead request;
    uint64_t row = 0;
    Time arrival{};
  };

  // The request in service stays at the front of its queue.
  struct Bank {
    std::deque<Read> reads;
    std::deque<BlockNumber> writes;
    bool busy = false;

    void serialize(Archive& archive) { archive(reads, writes, busy); }
  };

  enum Step : uint32_t { row_opened, column_read, write_commanded, cells_written };

  void on_message(Port /*port*/, Message& message) override {
    dispatch(
        message,
        [&](BlockRead& read) {
          const auto [bank, row] = timing_.place_of(read.block);
          contents_.note_read(read);
          banks_[bank].reads.push_back({read, row, now()});
          serve(bank);
        },
        [&](BlockWrite& write) {
          const size_t bank = timing_.place_of(write.block).bank;
          keep_old_answers(banks_[bank], write.block);
          contents_.write(write);
          banks_[bank].writes.push_back(write.block);
          serve(bank);
        });
  }

  void keep_old_answers(const Bank& bank, BlockNumber written) {
    for (const Read& read : bank.reads) {
      if (read.request.block != written || old_answers_.find(read.request.ticket)) continue;
      old_answers_[read.request.ticket] = contents_.answer(read.request);
    }
  }

  void answer(const BlockRead& request, Time delay) {
    const BlockData* old = old_answers_.find(request.ticket);
    if (old == nullptr) return send(queue_port, contents_.answer(request), delay);
    send(queue_port, *old, delay);
    old_answers_.erase(request.ticket);
  }

  void serve(size_t index) {
    Bank& bank = banks_[index];
    if (bank.busy || (bank.reads.empty() && bank.writes.empty())) return;
    bank.busy = true;
    if (bank.reads.empty()) return wait(write_commanded, index, timing_.write_command(now()));

    const Read& read = bank.reads.front();
    tally().add(read_wait, now() - read.arrival);
    const PcmTiming::Place place{index, read.row};
    if (!timing_.row_is_open(place)) return wait(row_opened, index, timing_.open_row(now(), place));
    tally().add(row_hits);
    wait(column_read, index, timing_.read_column(now(), index));
  }

  void on_timer(Timer timer) override {
    const size_t index = timer.subject;
    Bank& bank = banks_[index];
    switch (static_cast<Step>(timer.kind)) {
      case row_opened:
        contents_.prefetch(bank.reads.front().request.block);
        return wait(column_read, index, timing_.read_column(now(), index));
      case write_commanded:
        return wait(cells_written, index, timing_.write_cells(now(), index));
      case column_read:
        answer(bank.reads.front().request, timing_.transfer(now()) - now());
        bank.reads.pop_front();
        break;
      case cells_written:
        send(queue_port, BlockWritten{bank.writes.front()});
        bank.writes.pop_front();
        break;
    }
    bank.busy = false;
    serve(index);
  }

  void wait(Step step, size_t bank, Time until) { set_timer({step, bank}, until - now()); }

  void on_phase(Phase phase) override {
    if (phase == Phase::measure) contents_.forget_wear();
  }

  void serialize_state(Archive& archive) override {
    archive(timing_, contents_, banks_, old_answers_);
  }

  PcmTiming timing_;
  Contents contents_;
  std::vector<Bank> banks_;
  // A read takes its block only when it is served, by when the host has fetched it. These are for
  // reads that a write of their block has overtaken.
  Table<Ticket, BlockData> old_answers_;
};

const bool registered = register_unit<Nvm>(
    "Nvm",
    "One channel of PCM: sparse contents, ranks, banks and row buffers, reads before writes.",
    {{"queue", PortSpec::Links::one, "From the WritePendingQueue: block reads and writes."}},
    {&machine_section, &channel_section, &boot_section, &contents_section, &section,
     &bank_section});

}  // namespace
}  // namespace secnvm::nvm
