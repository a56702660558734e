// The one on-chip copy of each metadata block, and the registers over them. Every use of a block
// starts with a hold, which is one cache lookup.
//
// On a miss the block is read while its parent is looked up, and so on up to the first ancestor
// that is on chip. Each block is hashed as it arrives, and trusted once its parent is and agrees.
#pragma once

#include <deque>

#include "kernel/table.h"
#include "kernel/unit.h"
#include "policies/scheme.h"
#include "tree_updater/evictions.h"
#include "tree_updater/resident.h"

namespace secnvm::tree_updater {

class MetadataStore final : public Chip {
 public:
  // Whoever runs the jobs.
  class Client {
   public:
    virtual ~Client() = default;
    // `missed_at` is when the fill began, if this job's hold began it.
    virtual void block_ready(Ticket job, BlockNumber block, std::optional<Time> missed_at) = 0;
    virtual void start_write_back(BlockNumber block) = 0;
    virtual void start_rewrite(BlockNumber node, Path path) = 0;
  };

  MetadataStore(Outlet unit, const Settings& settings, const Scheme& scheme,
                const DurableImage& boot_image, Client& client);

  void hold(BlockNumber block, Waiter waiter);
  // Without a lookup, which would bring the block into the cache. await() then fetches it.
  void hold_past_cache(BlockNumber block) { ++residents_[block].holds; }
  void await(BlockNumber block, Waiter waiter);
  void release(BlockNumber block);

  Resident& at(BlockNumber block) { return residents_.at(block); }
  // Null unless writes may use it.
  [[nodiscard]] const Resident* usable(BlockNumber block) const;
  [[nodiscard]] std::vector<BlockNumber> blocks() const { return residents_.keys(); }
  void set_dirty(BlockNumber block, Resident& resident, bool dirty);
  void set_register(const RegisterWrite& write) { registers_.write(write); }

  void receive(const CounterRead& read);
  void receive(const MacRead& read);
  void receive(const CacheAnswer& answer);
  void receive(const CacheSuggestion& suggestion);
  void receive(const BlockData& data);
  void on_hashed(BlockNumber block);
  void finish_fill(BlockNumber block);

  void report_waits(Report& report) const;
  void serialize(Archive& archive) {
    archive(residents_, registers_, lookups_, waiting_fetches_, fetches_in_flight_);
  }

  [[nodiscard]] const DurableImage& registers() const override { return registers_; }
  [[nodiscard]] std::optional<Slot> parent_of(BlockNumber block) const override {
    return scheme_.parent_in_nvm(block, registers_);
  }
  [[nodiscard]] bool has(BlockNumber block) const override;
  [[nodiscard]] bool is_dirty(BlockNumber block) const override {
    return residents_.at(block).dirty;
  }
  Block& contents(BlockNumber block) override { return at(block).contents; }
  uint64_t& entry(BlockNumber block) override { return at(block).entry; }
  void mark_dirty(BlockNumber block) override { set_dirty(block, at(block), true); }
  void fetch(BlockNumber block) override { hold(block, {Waiter::Kind::fetch_only, 0, {}}); }
  void check(BlockNumber block) override;
  void raise_alarm(BlockNumber block) override;
  void write_back(BlockNumber block) override;
  void rewrite(BlockNumber node, Path path) override { client_.start_rewrite(node, path); }
  void restore(BlockNumber node, const Block& contents) override;

 private:
  [[nodiscard]] uint8_t level_of(BlockNumber block) const {
    return layout_.kind_of(block) == BlockKind::tree ? layout_.position_of(block).level : 0;
  }
  void wake(const Waiter& waiter, BlockNumber block);
  void settle(BlockNumber block);

  void fill_at_once(BlockNumber block, Resident& resident);
  void start_fill(BlockNumber block, Resident& resident);
  void read_from_nvm(BlockNumber block);
  void answer_early(const Waiter& waiter, const Block& contents);
  [[nodiscard]] bool checks_itself(BlockNumber block, const Resident& resident) const;
  void let_writes_ahead(BlockNumber block, Resident& resident);
  void finish_fill_step(BlockNumber block);
  Time signature_ready(BlockNumber block, const Resident& resident);
  void verify(BlockNumber block, const Resident& resident);

  Outlet unit_;
  Client& client_;
  const Scheme& scheme_;
  const Layout& layout_ = scheme_.layout;
  TreeProtocol& protocol_ = *scheme_.protocol;
  const DurableImage& boot_image_;
  const uint64_t max_misses_;
  const bool ideal_cache_;
  const Evictions evictions_{scheme_, !ideal_cache_};

  Table<BlockNumber, Resident> residents_;
  DurableImage registers_ = DurableImage::over(boot_image_);
  std::deque<Waiter> lookups_;  // The cache answers in the order asked.
  std::deque<BlockNumber> waiting_fetches_;
  uint64_t fetches_in_flight_ = 0;
};

}  // namespace secnvm::tree_updater
