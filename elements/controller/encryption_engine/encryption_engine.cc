// The controller's front door. A write goes through this file from top to bottom: admission,
// counter, pad, MAC, and then a persist, which the TreeUpdater turns into a commit. Writes take
// their counters, and commit, in persist order (policies/persist_queue.h). Reads follow below.
#include "encryption_engine/admission.h"
#include "encryption_engine/block_energy.h"
#include "encryption_engine/read_memoizer.h"
#include "encryption_engine/reader.h"
#include "encryption_engine/reencryptor.h"
#include "journal/boundary_log.h"
#include "kernel/text.h"
#include "kernel/unit_type.h"
#include "layout/on_chip/adr_domain.h"
#include "policies/persist_queue.h"

namespace secnvm::engine {
namespace {

struct Write {
  BlockNumber block;
  Block plaintext;
  bool reencrypts = false;
  uint64_t epoch = 0;
  std::optional<Requester> requester{};  // None, if the engine itself writes the block again.
  std::optional<Ticket> job{};           // The TreeUpdater's, once it holds the counter block.
  Time admitted{};
  Time prepared{};
  Time encrypting{};
  Time encrypted{};
};

// The admitted requests that share one counter block.
struct Page {
  // Runs ahead of the TreeUpdater's copy by the writes that are not yet committed.
  std::optional<Block> counters;
  std::optional<Block> overflowed;  // As they will be once its oldest write may overflow them.
  unsigned users = 0;               // Requests, and a re-encryption.
  unsigned active = 0;              // Started reads and uncommitted persists.
  bool locked = false;              // An overflow waits for those, so no more reads may start.
  std::vector<Ticket> parked;       // Reads that wait for the lock, or for a pending block.

  void serialize(Archive& archive) { archive(counters, overflowed, users, active, locked, parked); }
};

Tracking write_limits(const Settings& settings, const Scheme& scheme) {
  Tracking limits = scheme.schedule->tracking();
  limits.persists = std::min(
      limits.persists, two_step_persist(settings) ? wpq_entries(settings) : max_writes(settings));
  if (!scheme.grouping->orders_roots()) limits.epochs = Tracking().epochs;
  return limits;
}

class EncryptionEngine final : public Unit {
 public:
  explicit EncryptionEngine(const Settings& settings)
      : settings_(settings),
        scheme_(settings),
        channel_(channel_index(settings)),
        write_cost_(cost_of_a_block(settings, scheme_, false)),
        admission_(max_reads(settings), write_limits(settings, scheme_)),
        reader_(Outlet(*this), settings, scheme_),
        reencryptor_(tally(), settings, scheme_),
        boundary_log_(settings) {
    if (scheme_.pad && scheme_.pad->memoizable()) memoizer_.emplace(tally(), settings, scheme_);
  }

 private:
  void on_message(Port port, Message& message) override {
    dispatch(
        message, [&](ReadRequest& request) { receive(port, request); },
        [&](WriteRequest& request) { receive(port, request); },
        [&](PersistBarrier) { end_epoch(); }, [&](CounterValue& value) { receive(value); },
        [&](MacValue& value) { reader_.receive(value); },
        [&](BlockData& data) { reader_.receive(data); },
        [&](WritePrepared& prepared) { receive(prepared); }, [&](CommitAck& ack) { receive(ack); },
        [&](WriteWatch& written) { continue_reencryption(written.block, /*leaves_window=*/true); },
        [&](TreeAlarm& alarm) { reader_.receive(alarm); },
        [&](OverflowPlace place) { receive(place); });
  }

  // A write.
  void receive(Port port, const WriteRequest& request) {
    if (request.data.size() != scheme_.layout.block_bytes()) {
      throw InputError("a write of " + std::to_string(request.data.size()) +
                       " bytes came to a controller with block_bytes = " +
                       std::to_string(scheme_.layout.block_bytes()));
    }
    tally().add(writes);
    const BlockNumber block = block_of(request.address);
    boundary_log_.append(BoundaryEvent::Kind::write, now(), block, next_ticket_, &request.data);
    slices().begin({"writes", next_ticket_}, "write", "address", request.address, "block", block);
    arriving_epoch_has_writes_ = true;
    if (memoizer_) memoizer_->count_access();
    queue_write(block, request.data, Requester{port, request.ticket, now()});
  }

  void end_epoch() {
    slices().mark("barriers", "barrier");
    if (!std::exchange(arriving_epoch_has_writes_, false)) return;
    tally().add(epochs);
    ++arriving_epoch_;
    boundary_log_.append(BoundaryEvent::Kind::barrier, now());
  }

  void queue_write(BlockNumber block, const Block& plaintext, std::optional<Requester> requester) {
    writes_[next_ticket_] = {block, plaintext, /*reencrypts=*/false, arriving_epoch_, requester};
    admission_.queue_write(next_ticket_++, block, arriving_epoch_);
    admit_writes();
  }

  void admit_writes() {
    if (reencryptor_.stalls_admission()) return;
    while (const std::optional<Ticket> ticket = admission_.admit_write()) {
      Write& write = writes_.at(*ticket);
      write.admitted = now();
      ++page_of(write.block).users;
      unencrypted_.push({*ticket, scheme_.layout.page_of(write.block), write.epoch});
      slices().resume({"writes", *ticket});
      send(tree_updater_port, PrepareWrite{*ticket, write.block});
    }
  }

  void receive(const WritePrepared& prepared) {
    Write& write = writes_.at(prepared.ticket);
    write.job = prepared.job;
    write.prepared = now();
    Page& page = page_of(write.block);
    if (write.reencrypts) return encrypt(write, page, reencryptor_.persist_for(write.block));
    if (!page.counters) page.counters = prepared.counters;
    encrypt_ready_writes();
  }

  // Called whenever something that a write may be waiting for has happened.
  void encrypt_ready_writes() {
    unencrypted_.advance([&](Ticket ticket) { return try_to_encrypt(writes_.at(ticket)); });
  }

  bool try_to_encrypt(Write& write) {
    const BlockNumber data = write.block;
    if (!write.job || admission_.has_reads(data) || reencryptor_.is_pending(data)) return false;
    Page& page = page_of(data);
    if (scheme_.counters && !page.overflowed) {
      const Block& counters = required(page.counters);
      const Raise raise =
          memoizer_ ? memoizer_->raise(data, counters, !write.requester)
                    : scheme_.counters->incremented(scheme_.layout.counter_of(data), counters);
      (raise.overflowed ? page.overflowed : page.counters) = raise.counters;
    }
    if (page.overflowed) return try_to_overflow(write, page);
    encrypt(write, page, {});
    return true;
  }

  bool try_to_overflow(Write& write, Page& page) {
    if (!reencryptor_.ask_to_begin(write.block)) return false;
    page.locked = page.active > 0;
    if (page.locked) return false;
    const Block before = required(page.counters);
    page.counters = std::exchange(page.overflowed, {});
    encrypt(write, page, reencryptor_.begin(write.block, before, required(page.counters)));
    ++page.users;
    read_blocks_to_reencrypt(write.block);
    return true;
  }

  // Applies the pad and makes the MAC, under the page's counters as they stand, and sends it on.
  void encrypt(Write& write, Page& page, Persist persist) {
    if (!write.reencrypts) encrypting_epoch_ = write.epoch;
    persist.job = required(write.job);
    if (write.requester) persist.requested = write.requester->arrival;
    persist.epoch = encrypting_epoch_;
    persist.counters = required(page.counters);
    persist.ciphertext = write.plaintext;
    const uint64_t counter = scheme_.counter_value(persist.counters, write.block);
    tally().raise(largest_counter, counter);
    persist.tags = scheme_.encrypt(persist.ciphertext, write.block, counter);
    write_cost_.charge(tally());
    ++page.active;

    // Persists must leave in the order made, whatever their pads cost.
    Time work = scheme_.mac ? scheme_.mac->latency() : Time{};
    if (scheme_.counters) work += scheme_.counters->format().decode_latency();
    if (scheme_.pad) work += scheme_.pad->latency();
    write.encrypting = now();
    write.encrypted = last_persist_leaves_ = std::max(last_persist_leaves_, now() + work);
    send(tree_updater_port, std::move(persist), write.encrypted - now());
  }

  void receive(const CommitAck& ack) {
    const Write write = writes_.at(ack.ticket);
    const BlockNumber data = write.block;
    writes_.erase(ack.ticket);
    --page_of(data).active;
    if (write.reencrypts) return continue_reencryption(data, reencryptor_.commit(data));
    if (write.requester) acknowledge(ack, write, *write.requester);
    admission_.retire_write(ack.ticket, data, write.epoch);
    leave_page(data);
    encrypt_ready_writes();
    admit_writes();
  }

  void acknowledge(const CommitAck& ack, const Write& write, const Requester& requester) {
    tally().add(write_time, now() - requester.arrival);
    tally().record(write_latencies, now() - requester.arrival);
    LatencySplit split(Outlet(*this), {"writes", ack.ticket}, requester.arrival);
    split.until(write.admitted, write_part::admission);
    split.until(write.prepared, write_part::metadata);
    split.until(write.encrypting, write_part::order);
    split.until(write.encrypted, write_part::crypto);
    split.skip(ack.counted, "tree updater");
    split.until(now(), write_part::queue);
    slices().end({"writes", ack.ticket});
    send(requester.port, WriteAck{requester.ticket});
    boundary_log_.append(BoundaryEvent::Kind::acknowledged, now(), write.block, ack.ticket);
  }

  // A read, before and after its time with the Reader.
  void receive(Port port, const ReadRequest& request) {
    tally().add(reads);
    const BlockNumber block = block_of(request.address);
    boundary_log_.append(BoundaryEvent::Kind::read, now(), block);
    if (const std::optional<Ticket> write = admission_.newest_write(block)) {
      tally().add(forwarded_reads);
      slices().mark("reads", "read", "address", request.address, "forwarded", "true");
      const Block& plaintext = writes_.at(*write).plaintext;
      return send(port, ReadResponse{request.ticket, plaintext, reader_.alarmed()});
    }
    if (memoizer_) memoizer_->count_access();
    slices().begin({"reads", next_ticket_}, "read", "address", request.address, "block", block);
    reader_.add(next_ticket_, block, Requester{port, request.ticket, now()});
    admission_.queue_read(next_ticket_++, block);
    admit_reads();
  }

  void admit_reads() {
    if (reencryptor_.stalls_admission()) return;
    while (const std::optional<Ticket> ticket = admission_.admit_read()) {
      ++page_of(reader_.block_of(*ticket)).users;
      start_read(*ticket);
    }
  }

  void start_read(Ticket ticket) {
    const BlockNumber block = reader_.block_of(ticket);
    Page& page = page_of(block);
    if (page.locked || reencryptor_.is_pending(block)) return page.parked.push_back(ticket);
    ++page.active;
    reader_.start(ticket);
  }

  void receive(const CounterValue& value) {
    reader_.receive(value, [&](const Read& read) {
      if (!memoizer_) return false;
      if (memoizer_->look_up(read.counter, value.missed)) return true;
      // A write or an overflow that waits will change the counter anyway.
      const Page& page = page_of(read.block);
      if (page.overflowed || admission_.newest_write(read.block)) return false;
      memoizer_->consider_update(value.ticket, read.block, page.counters.value_or(value.counters));
      return false;
    });
    if (!value.verified || !value.missed) return;
    tally().add(counter_misses);
    if (memoizer_) {
      memoizer_->count_counter_miss(reader_.was_memoized(value.ticket), value.check_was_late);
    }
  }

  void on_timer(Timer timer) override {
    reader_.expire(timer, [&](const Read& read) {
      if (read.requester) return retire_read(timer.subject, read);
      writes_[next_ticket_] = {read.block, read.contents, /*reencrypts=*/true};
      send(tree_updater_port, PrepareWrite{next_ticket_++, read.block});
    });
  }

  void retire_read(Ticket ticket, const Read& read) {
    if (memoizer_ && memoizer_->take_update(ticket)) {
      // Not if a write has come meanwhile, and never for data that may be forged.
      const bool dropped = admission_.newest_write(read.block) || reader_.alarmed();
      dropped ? memoizer_->release_page(read.block) : queue_write(read.block, read.contents, {});
    }
    admission_.retire_read(read.block);
    --page_of(read.block).active;
    leave_page(read.block);
    encrypt_ready_writes();
    admit_reads();
  }

  // A re-encryption. Its reads, and the writes that on_timer() makes of them, need no admission.
  void read_blocks_to_reencrypt(BlockNumber data) {
    reencryptor_.fill_window(data, [&](BlockNumber block, uint64_t old_counter) {
      reader_.add(next_ticket_, block, {}, old_counter);
      reader_.start(next_ticket_++);
    });
  }

  void continue_reencryption(BlockNumber data, bool leaves_window) {
    leaves_window ? reencryptor_.leave_window(data) : send(queue_port, WriteWatch{0, data});
    read_blocks_to_reencrypt(data);
    for (const Ticket ticket : std::exchange(page_of(data).parked, {})) start_read(ticket);
    if (!reencryptor_.try_to_end(data)) return encrypt_ready_writes();
    leave_page(data);
    receive(OverflowPlace::returned);
  }

  void receive(OverflowPlace place) {
    if (reencryptor_.receive(place)) send(tree_updater_port, OverflowPlace::granted);
    encrypt_ready_writes();
    admit_reads();
    admit_writes();
  }

  [[nodiscard]] BlockNumber block_of(Address address) const {
    const AddressMap& map = scheme_.layout.addresses();
    if (address.value >= map.capacity() || map.channel_of(address) != channel_ ||
        !map.starts_a_block(address)) {
      throw InputError(hexadecimal(address.value) + " is not the address of a block of channel " +
                       std::to_string(channel_) +
                       "; check nvm.capacity, nvm.channels and block_bytes");
    }
    return map.block_of(address);
  }

  Page& page_of(BlockNumber data) { return pages_[scheme_.layout.page_of(data)]; }
  void leave_page(BlockNumber data) {
    if (--page_of(data).users > 0) return;
    pages_.erase(scheme_.layout.page_of(data));
    if (memoizer_) memoizer_->release_page(data);
  }

  void on_start() override {
    if (memoizer_) StateFile(settings_, "memo").load(*memoizer_);
    boundary_log_.open(settings_);
  }
  void on_phase(Phase phase) override {
    if (phase == Phase::measure) reencryptor_.end_warm_up();
  }

  void on_report(Report& report) override {
    boundary_log_.flush();
    report.add_wait(admission_.waiting(), "requests wait for admission");
    reader_.report(report);
    if (memoizer_) memoizer_->report();
    for (const Ticket ticket : writes_.keys(Report::waits_named)) {
      const Write& write = writes_.at(ticket);
      report.waits.push_back("a write of " + scheme_.layout.describe(write.block) +
                             (write.job ? " waits for its commit" : " waits for its counter"));
    }
  }

  void serialize_state(Archive& archive) override {
    archive(admission_, reader_, reencryptor_, boundary_log_, next_ticket_, writes_, pages_,
            unencrypted_, arriving_epoch_, arriving_epoch_has_writes_, encrypting_epoch_,
            last_persist_leaves_);
    if (memoizer_) archive(*memoizer_);
  }

  const Settings settings_;
  const Scheme scheme_;
  const uint64_t channel_;
  const CryptoCost write_cost_;
  Admission admission_;
  Reader reader_;
  Reencryptor reencryptor_;
  std::optional<ReadMemoizer> memoizer_;
  BoundaryLogWriter boundary_log_;

  Ticket next_ticket_ = 0;
  Table<Ticket, Write> writes_;
  Table<uint64_t, Page> pages_;
  PersistQueue unencrypted_;
  uint64_t arriving_epoch_ = 0;
  bool arriving_epoch_has_writes_ = false;
  uint64_t encrypting_epoch_ = 0;
  Time last_persist_leaves_{};
};

const bool registered = register_unit<EncryptionEngine>(
    "EncryptionEngine",
    "The controller's front door: encrypts and MACs writes, decrypts and verifies reads, and "
    "re-encrypts a page when a counter overflows.",
    {{"tree_updater", PortSpec::Links::one, "To the TreeUpdater: counters, MACs and persists."},
     {"queue", PortSpec::Links::one, "To a reader port of the WritePendingQueue: ciphertext."},
     {"front_end", PortSpec::Links::numbered,
      "From each front end: reads and writes of whole blocks, and persist barriers. A write is "
      "acknowledged once it is committed."}},
    scheme_sections_and(
        {&section, &read_part::section, &write_part::section, &boundary_log_section}));

}  // namespace
}  // namespace secnvm::engine
