// The write-pending queue, WPQ (Thoth §II-B, §IV-C): the ADR domain, where a write becomes durable.
//
// Commits enter in order, each whole or not at all. An entry lingers, so that later writes of its
// block can coalesce into it, until more than the threshold are lingering. It keeps its place,
// and serves reads, until the device has written it.
#include <deque>

#include "journal/journal.h"
#include "kernel/table.h"
#include "kernel/unit_type.h"
#include "policies/scheme.h"
#include "write_pending_queue/declarations.h"
#include "write_pending_queue/pad_ledger.h"
#include "write_pending_queue/pool.h"

namespace secnvm::wpq {
namespace {

class WritePendingQueue final : public Unit {
 public:
  explicit WritePendingQueue(const Settings& settings)
      : scheme_(settings),
        merges_(merges(settings)),
        pools_(make_pools(settings, scheme_)),
        journal_(path_for_channel(journal_path(settings), settings), settings) {}

 private:
  // A block that has entries. Each writes the newest contents, which no observer can tell.
  struct QueuedBlock {
    BlockWrite newest;
    unsigned lingering = 0;
    unsigned at_device = 0;
  };

  struct Reader {
    Port port;
    Ticket ticket = 0;
  };

  struct Watcher {
    Port port;
    WriteWatch watch;
    unsigned entries_left = 0;
  };

  void on_start() override { journal_.open(); }

  void on_message(Port port, Message& message) override {
    dispatch(
        message,
        [&](Commit& commit) {
          if (commit.pad) pads_.expect(*commit.pad);
          waiting_.emplace_back(now(), std::move(commit));
          accept_commits();
        },
        [&](BlockWritten& written) { retire(written.block); },
        [&](BlockRead& request) { read(port, request); },
        [&](WriteWatch& request) { watch(port, request); },
        [&](BlockData& data) {
          const Reader reader = readers_.at(data.ticket);
          readers_.erase(std::exchange(data.ticket, reader.ticket));
          send(reader.port, data);
        });
  }

  void accept_commits() {
    for (; !waiting_.empty(); waiting_.pop_front()) {
      const auto& [arrival, commit] = waiting_.front();
      bool fits = true;
      for (Pool& pool : pools_) fits &= make_room(pool, commit);
      if (!fits) return;
      if (now() > arrival) tally().add(stalls);
      tally().add(stall_time, now() - arrival);
      note("accept", {static_cast<uint64_t>((now() - arrival).count())});
      accept(commit);
      for (Pool& pool : pools_) {
        while (pool.lingering.size() > pool.threshold) issue_oldest(pool);
      }
    }
  }

  // A waiting commit makes the queue drain, whatever the threshold. Tells whether it fits now.
  bool make_room(Pool& pool, const Commit& commit) {
    for (;; issue_oldest(pool)) {
      const size_t lingering = pool.lingering.size() + new_entries(pool, commit);
      if (lingering <= pool.capacity) return lingering + pool.at_device <= pool.capacity;
    }
  }

  Pool& pool_for(BlockKind kind) {
    return kind == BlockKind::data ? pools_.front() : pools_.back();
  }

  size_t new_entries(const Pool& pool, const Commit& commit) {
    return std::count_if(commit.blocks.begin(), commit.blocks.end(), [&](const BlockWrite& write) {
      if (&pool_for(write.kind) != &pool) return false;
      const QueuedBlock* queued = blocks_.find(write.block);
      return queued == nullptr || !supersedes_an_entry(write.kind, *queued);
    });
  }

  [[nodiscard]] bool supersedes_an_entry(BlockKind kind, const QueuedBlock& queued) const {
    return queued.lingering > 0 && (merges_ || removes_older(kind));
  }

  [[nodiscard]] bool removes_older(BlockKind kind) const {
    return (kind == BlockKind::counter && scheme_.counter_persistence->removes_older_entries()) ||
           (kind == BlockKind::mac && scheme_.mac_persistence->removes_older_entries());
  }

  void enqueue(const BlockWrite& write) {
    QueuedBlock& queued = blocks_[write.block];
    queued.newest = write;
    std::deque<BlockNumber>& lingering = pool_for(write.kind).lingering;
    if (supersedes_an_entry(write.kind, queued)) {
      coalesced.count(tally(), write.kind);
      note("merge", {write.block.value});
      if (!removes_older(write.kind)) return;
      lingering.erase(std::find(lingering.begin(), lingering.end(), write.block));
    } else {
      note("entry", {write.block.value, static_cast<uint64_t>(write.kind), queued.lingering});
      ++queued.lingering;
    }
    lingering.push_back(write.block);
  }

  void accept(const Commit& commit) {
    tally().add(commits);
    for (const BlockWrite& write : commit.blocks) enqueue(write);
    if (commit.pad) pads_.record(*commit.pad);
    journal_.append(now(), commit);
    if (commit.ticket) send(lane_port, CommitAck{*commit.ticket});
  }

  void issue_oldest(Pool& pool) {
    ensure(!pool.lingering.empty(), "every commit fits an empty queue");
    const BlockNumber block = pool.lingering.front();
    pool.lingering.pop_front();
    QueuedBlock& queued = blocks_.at(block);
    --queued.lingering;
    ++queued.at_device;
    ++pool.at_device;
    send(nvm_port, queued.newest);
  }

  void retire(BlockNumber block) {
    QueuedBlock& queued = blocks_.at(block);
    --pool_for(queued.newest.kind).at_device;
    if (--queued.at_device == 0 && queued.lingering == 0) blocks_.erase(block);
    for (auto watcher = watchers_.begin(); watcher != watchers_.end();) {
      const bool done = watcher->watch.block == block && --watcher->entries_left == 0;
      if (done) send(watcher->port, watcher->watch);
      watcher = done ? watchers_.erase(watcher) : watcher + 1;
    }
    accept_commits();
  }

  // Someone waits for it, so the block does not linger.
  void watch(Port port, const WriteWatch& request) {
    if (blocks_.find(request.block) == nullptr) return send(port, request);
    const QueuedBlock& queued = blocks_.at(request.block);
    while (queued.lingering > 0) issue_oldest(pool_for(queued.newest.kind));
    watchers_.push_back({port, request, queued.at_device});
  }

  void read(Port port, const BlockRead& request) {
    if (const QueuedBlock* queued = blocks_.find(request.block)) {
      tally().add(forwarded_reads);
      const BlockWrite& newest = queued->newest;
      return send(port, BlockData{request.ticket, newest.contents, newest.co_located});
    }
    readers_[next_read_] = {port, request.ticket};
    send(nvm_port, BlockRead{next_read_++, request.block, request.kind});
  }

  void on_phase(Phase phase) override {
    for (Pool& pool : pools_) {
      while (phase == Phase::drain && !pool.lingering.empty()) issue_oldest(pool);
    }
  }

  void on_report(Report& report) override {
    tally().add(pad_reuses, pads_.reuses());
    report.add_wait(waiting_.size(), "commits wait for room");
    for (const Pool& pool : pools_) report.add_wait(pool.at_device, "writes wait for the NVM");
    report.add_wait(readers_.size(), "reads wait for the NVM");
    journal_.flush();
  }

  void serialize_state(Archive& archive) override {
    archive(waiting_, blocks_, pools_, watchers_, readers_, next_read_, pads_, journal_);
  }

  const Scheme scheme_;
  const bool merges_;

  std::vector<Pool> pools_;
  // Commits that have arrived, and when. They are not durable yet.
  std::deque<std::pair<Time, Commit>> waiting_;
  Table<BlockNumber, QueuedBlock> blocks_;
  std::vector<Watcher> watchers_;
  Table<Ticket, Reader> readers_;
  Ticket next_read_ = 0;
  PadLedger pads_;
  JournalWriter journal_;
};

const bool registered = register_unit<WritePendingQueue>(
    "WritePendingQueue",
    "The ADR domain: accepts each commit whole, coalesces writes to one block, drains to the NVM "
    "above a threshold, forwards to reads, and can keep a journal.",
    {{"nvm", PortSpec::Links::one, "To the Nvm."},
     {"lane", PortSpec::Links::one, "From the PartialUpdateBuffer or the TreeUpdater: commits."},
     {"reader", PortSpec::Links::numbered, "From each unit that reads blocks."}},
    scheme_sections_and({&journal_section, &section}));

}  // namespace
}  // namespace secnvm::wpq
