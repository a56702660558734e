// The controller's front door. It orders requests, encrypts and MACs writes, and decrypts and
// verifies reads. Its work is in admission.cc, read_path.cc, write_path.cc,
// reencryption.cc, memoized_reads.cc and latency.cc.
#pragma once

#include <deque>
#include <map>

#include "encryption_engine/declarations.h"
#include "journal/boundary_log.h"
#include "kernel/table.h"
#include "kernel/unit.h"
#include "layout/reencryption_status.h"
#include "policies/persist_queue.h"
#include "policies/scheme.h"

namespace secnvm::engine {

class EncryptionEngine final : public Unit {
 public:
  explicit EncryptionEngine(const Settings& settings);

 private:
  struct Requester {
    Port port;
    Ticket ticket = 0;
    Time arrival{};
  };

  // A read with no requester is part of a re-encryption.
  struct Read {
    std::optional<Requester> requester;
    BlockNumber block;
    Time started{};
    Time data_came{};
    Time metadata_came{};  // All that the answer waits for.
    unsigned answers_due = 0;
    uint64_t counter = 0;
    std::optional<Time> pad_ready;
    bool raises_counter = false;
    Mac mac;
    Block contents;  // Empty until it has come.
  };

  struct Write {
    enum class Purpose : uint8_t {
      request,
      reencryption,
      memoization,  // Of a block that was read, only to raise its counter.
    };

    Purpose purpose = Purpose::request;
    std::optional<Requester> requester;
    BlockNumber block;
    uint64_t epoch = 0;
    std::optional<Ticket> job;  // The TreeUpdater's, once it holds the counter block.
    Block plaintext;
    Time admitted{};
    Time prepared{};
    Time encrypting{};
    Time encrypted{};
  };

  // The requests for one block. Its reads are all older than its writes, or they would have been
  // forwarded.
  struct BlockUse {
    unsigned reads = 0;
    std::optional<Ticket> newest_write;
  };

  // The admitted requests that share one counter block.
  struct Page {
    // Runs ahead of the TreeUpdater's copy by the writes that are not yet committed.
    std::optional<Block> counters;
    // As they will be after the overflow for which its oldest write is waiting.
    std::optional<Block> overflowed;
    unsigned users = 0;  // Requests, and a re-encryption.
    unsigned uncommitted_writes = 0;
    unsigned reads = 0;
    bool locked = false;   // An overflow waits for the reads, so no more may start.
    bool raising = false;  // One of its reads is raising a counter, which may do for them all.
    std::vector<Ticket> parked_reads;

    void serialize(Archive& archive) {
      archive(counters, overflowed, users, uncommitted_writes, reads, locked, raising,
              parked_reads);
    }
  };

  struct Reencryption {
    ReencryptionStatus sent;
    ReencryptionStatus committed;
    size_t next_index = 0;
    unsigned in_flight = 0;
    Origin origin = Origin::reencryption;
  };

  enum TimerKind : uint32_t { decrypted, verified };

  void on_start() override { boundary_log_.open(); }
  void on_message(Port port, Message& message) override;
  void on_timer(Timer timer) override;
  void on_phase(Phase phase) override;
  void on_report(Report& report) override;
  void serialize_state(Archive& archive) override;

  // admission.cc
  void receive(Port port, const ReadRequest& request);
  void receive(Port port, const WriteRequest& request);
  void receive(PersistBarrier barrier);
  [[nodiscard]] BlockNumber block_of(Address address) const;
  void enqueue(Write write);
  void admit_reads();
  void admit_writes();
  [[nodiscard]] bool has_room_for(const Write& write) const;
  Page& page_of(BlockNumber data) { return pages_[scheme_.layout.page_of(data)]; }
  void leave_page(BlockNumber data);
  void retire(BlockNumber data);

  // read_path.cc
  void start_read(Ticket ticket);
  void fetch_ciphertext_and_mac(Ticket ticket);
  void receive(const CounterValue& value);
  void receive(const MacValue& value);
  void receive(const BlockData& data);
  void release_if_allowed(Ticket ticket, const Read& read);
  void release_unverified(Ticket ticket);
  void take_answer(Ticket ticket, Read& read);
  void finish_read(Ticket ticket);
  void complete_request(Ticket ticket, const Read& read);
  void respond(Ticket ticket, const Read& read, const Block& plaintext);
  void raise_alarm(BlockNumber block, const char* against);

  // write_path.cc
  void receive(const WritePrepared& prepared);
  void encrypt_ready_writes();
  bool try_to_encrypt(Ticket ticket);
  Raise raise_counter(const Write& write, const Block& counters);
  void persist(Ticket ticket, Page& page, Persist persist);
  void receive(const CommitAck& ack);

  // reencryption.cc
  [[nodiscard]] bool awaits_reencryption(BlockNumber data) const;
  [[nodiscard]] bool has_overflow_place() const;
  [[nodiscard]] bool stalled_by_overflow() const {
    return page_overflow_waits_ || node_overflow_waits_;
  }
  void receive(OverflowPlace place);
  void offer_overflow_place();
  [[nodiscard]] size_t free_status_register() const;
  bool try_to_overflow(Ticket trigger, Page& page);
  void read_blocks_to_reencrypt(Reencryption& reencryption);
  void write_reencrypted(const Read& read);
  void persist_reencrypted(Ticket ticket, Page& page);
  void block_reencrypted(BlockNumber data);
  void restart_parked_reads(BlockNumber data);
  void leave_window(BlockNumber data);

  // memoized_reads.cc
  bool look_up_pad(Read& read, const CounterValue& value);
  void write_to_raise_counter(const Read& read);
  void report_memoization(Report& report);

  // latency.cc
  void count_latency(Ticket ticket, const Read& read);
  void count_latency(const CommitAck& ack, const Write& write);

  const Scheme scheme_;
  const uint64_t channel_;
  const uint64_t max_reads_;
  const Tracking write_limits_;
  const uint64_t reencryption_window_;
  const bool window_covers_queue_;
  const uint64_t max_overflows_;
  const bool overflow_stalls_all_;
  const bool use_before_verify_;
  const bool pad_before_verify_;

  Ticket next_ticket_ = 0;
  Table<Ticket, Read> reads_;
  Table<Ticket, Write> writes_;
  std::deque<Ticket> waiting_reads_;
  std::deque<Ticket> waiting_writes_;
  uint64_t admitted_reads_ = 0;
  uint64_t admitted_writes_ = 0;
  Table<uint64_t, uint64_t> admitted_by_epoch_;
  uint64_t arriving_epoch_ = 0;
  bool arriving_epoch_has_writes_ = false;
  uint64_t encrypting_epoch_ = 0;
  PersistQueue unencrypted_;
  Table<BlockNumber, BlockUse> blocks_;
  Table<uint64_t, Page> pages_;
  Time last_persist_leaves_{};

  const Mechanism overflow_{"overflow of a counter",
                            scheme_.counters&& scheme_.counters->format().can_overflow()};
  std::map<uint64_t, Reencryption> reencryptions_;  // By page.
  uint64_t node_overflows_ = 0;
  bool page_overflow_waits_ = false;
  bool node_overflow_waits_ = false;

  std::optional<Memoization> memoization_;
  HitHistory hit_history_;
  BoundaryLogWriter boundary_log_;
  // Not a statistic, because a failure during the warm-up spoils the result just as much.
  uint64_t failures_ = 0;
  uint64_t tree_failures_ = 0;
  std::string first_failure_;
};

}  // namespace secnvm::engine
