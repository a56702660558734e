// Keeps the one on-chip copy of each metadata block, and the tree over them.
//
// Time first, values last: a job holds the blocks that it needs and waits out its schedule while
// changing nothing. Then one handler seals it, making every change and sending one commit. So a
// write-back can never leak an update that is not committed.
//
// A write passes through jobs.cc, scheduling.cc, sealing.cc and parents.cc, in that order.
#pragma once

#include <deque>
#include <unordered_map>

#include "kernel/durable_image.h"
#include "kernel/table.h"
#include "kernel/unit.h"
#include "policies/persist_queue.h"
#include "policies/scheme.h"
#include "tree_updater/declarations.h"
#include "tree_updater/deferred_checks.h"
#include "tree_updater/evictions.h"
#include "tree_updater/growth_table.h"
#include "tree_updater/job.h"
#include "tree_updater/resident.h"

namespace secnvm::tree_updater {

class TreeUpdater final : public Unit {
 public:
  explicit TreeUpdater(const Settings& settings);

 private:
  // The children of a node whose counters overflowed, which must be signed under the new ones.
  struct NodeOverflow {
    std::deque<BlockNumber> children;
    unsigned in_flight = 0;

    void serialize(Archive& archive) { archive(children, in_flight); }
  };
  struct OutdatedSignature {
    uint64_t signed_under = 0;
    uint64_t entry = 0;
  };

  enum TimerKind : uint32_t { fill_hashed, fill_checked, node_hashed, job_due, block_resigned };

  void on_start() override;
  void on_message(Port port, Message& message) override;
  void on_timer(Timer timer) override;
  void on_phase(Phase phase) override;
  void on_report(Report& report) override;
  void serialize_state(Archive& archive) override;

  // block_store.cc
  [[nodiscard]] uint8_t level_of(BlockNumber block) const;
  void hold(BlockNumber block, Waiter waiter);
  void receive(const CacheAnswer& answer);
  void receive(const CacheSuggestion& suggestion);
  void await(BlockNumber block, Resident& resident, Waiter waiter);
  void wake(const Waiter& waiter, BlockNumber block);
  void release(BlockNumber block);
  void settle(BlockNumber block);
  void flush_if_idle();
  void set_dirty(BlockNumber block, Resident& resident, bool dirty);

  // fills.cc
  void fill_at_once(BlockNumber block, Resident& resident);
  void start_fill(BlockNumber block, Resident& resident);
  void fetch(BlockNumber block);
  void receive(const BlockData& data);
  void answer_if_impatient(const Waiter& waiter, const Block& contents);
  void finish_fill_step(BlockNumber block);
  Time signature_ready(BlockNumber block, Resident& resident);
  void finish_fill(BlockNumber block);
  void verify(BlockNumber block, Resident& resident);
  void check_signature(BlockNumber block, const Resident& resident);
  [[nodiscard]] bool in_tree(BlockNumber block) const;

  // jobs.cc
  void receive(const PrepareWrite& prepare);
  void receive(Persist& persist);
  Ticket start_rewriting(BlockNumber block);
  void write_back(BlockNumber block);
  void hold_for(Ticket ticket, Job& job, BlockNumber block);
  void block_ready_for(Ticket ticket, BlockNumber block);
  void finish_job(Ticket ticket);
  [[nodiscard]] bool write_back_updates_parent(BlockNumber block) const;

  // scheduling.cc
  void schedule_ready_persists();
  void schedule(Ticket ticket, Job& job);
  [[nodiscard]] unsigned hashes_for(const Job& job) const;
  void book(const TreeUpdate& update, Job& job);
  [[nodiscard]] Time due_time(const Job& job) const;
  [[nodiscard]] bool is_due(const Job& job) const { return due_time(job) <= now(); }
  [[nodiscard]] bool has_room_for(const Job& job) const;
  bool may_seal(Job& job);
  void seal_due_jobs();

  // sealing.cc
  void seal_persist(Ticket ticket, Job& job);
  void seal_oldest_root();
  void seal_write_back(Ticket ticket, const Job& job);
  bool install(const MetadataChange& change, const Block& contents, Persistence& persistence,
               Commit& commit);
  void update_path(const Job& job, Commit& commit);
  void count_hashes(const Job& job);
  void complete(Commit& commit);
  void send_down(Commit commit);

  // parents.cc
  [[nodiscard]] std::optional<BlockNumber> parent_to_hold(BlockNumber child) const;
  void update_parent(BlockNumber child, Commit& commit);
  void put_digest_in_parent(BlockNumber child, Commit& commit);
  void node_changed(BlockNumber node, Resident& resident, Commit& commit);
  void set_register(Register target, uint64_t value, Commit& commit);

  // shortcut.cc
  void take_shortcut(BlockNumber child, Commit& commit);
  void tell_parent(Slot slot, uint64_t growth, Commit& commit);
  void let_writes_ahead(BlockNumber block, Resident& resident);
  [[nodiscard]] bool checks_itself(BlockNumber block, const Resident& resident) const;
  void defer_check(BlockNumber leaf, Resident& resident);

  // write_counts.cc
  void count_write_in_parent(BlockNumber child, Commit& commit);
  [[nodiscard]] Memoization::Plan plan_count(BlockNumber child, Slot slot);
  [[nodiscard]] Memoization* memoization_for(BlockNumber child);

  // node_overflows.cc
  bool waits_for_overflow_place(Ticket ticket, const Job& job);
  void use_overflow_place();
  void start_node_overflow(Slot trigger, const Block& before, const Block& after);
  void resign_children(Ticket overflow);
  void leave_window(Ticket overflow);
  void seal_resigning(Ticket ticket);

  // pub_evictions.cc
  void receive(const CopyQuery& query);
  void receive(const PersistBlocks& request);
  template <class Compare>
  [[nodiscard]] CopyState copy_state(Slot slot, Compare same_value) const;

  // latency.cc
  void mark_sealing(Ticket ticket, Job& job);
  Time count_latency(Ticket ticket, const Job& job);

  const Settings settings_;
  Scheme scheme_;
  const Layout& layout_ = scheme_.layout;
  const uint64_t max_misses_;
  const uint64_t resigning_window_;
  const bool window_covers_queue_;
  const bool misses_stall_;
  const bool ideal_cache_;
  const bool flushes_at_end_;
  const DurableImage boot_image_;
  const Evictions evictions_{scheme_, !ideal_cache_};
  const Mechanism node_overflow_;

  Table<BlockNumber, Resident> store_;
  DurableImage registers_ = DurableImage::over(boot_image_);
  // Both are empty without the shortcut.
  GrowthTable growth_{scheme_};
  DeferredChecks deferred_;
  // The cache answers in the order asked.
  std::deque<Waiter> lookups_;
  std::deque<BlockNumber> waiting_fetches_;
  uint64_t fetches_in_flight_ = 0;
  bool flushing_ = false;

  Ticket next_job_ = 0;
  Table<Ticket, Job> jobs_;
  PersistQueue unscheduled_;
  uint64_t scheduling_epoch_ = 0;
  // Jobs seal in the order booked. Where the root follows, they then queue again for that.
  std::deque<Ticket> unsealed_;
  std::deque<Ticket> rootless_;
  uint64_t pub_room_ = 0;
  Time last_stall_ended_{};

  std::unordered_map<Ticket, NodeOverflow> node_overflows_;
  std::unordered_map<BlockNumber, OutdatedSignature> outdated_;
  std::vector<Ticket> awaiting_overflow_place_;
  bool has_overflow_place_ = false;
  // Of the counters in level 1, which verify counter blocks.
  std::optional<Memoization> memoization_;
};

}  // namespace secnvm::tree_updater
