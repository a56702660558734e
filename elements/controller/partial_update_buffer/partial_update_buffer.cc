// Thoth's partial update buffer, PUB (§IV). It sits on the lane, and adds each write's partial
// update to that write's commit. Above its threshold it evicts, one block at a time: read the
// block, ask how the cached copies stand, have the needed ones written, and only then move on.
#include <deque>

#include "journal/journal.h"
#include "kernel/unit_type.h"
#include "partial_update_buffer/combining_buffer.h"
#include "partial_update_buffer/eviction_rule.h"
#include "partial_update_buffer/fifo.h"
#include "partial_update_buffer/statistics.h"
#include "policies/scheme.h"

namespace secnvm::pub {
namespace {

constexpr Port lane_port{1};
constexpr Port queue_port{2};
constexpr Port tree_updater_port{3};
constexpr Work eviction{"evictions"};

bool can_lag(const Persistence& persistence) {
  return persistence.logs_partial_updates() || !persistence.durable();
}

bool is_only_durable_copy(const CopyState& copy) { return copy.slot_dirty && copy.same_value; }

class PartialUpdateBuffer final : public Unit {
 public:
  explicit PartialUpdateBuffer(const Settings& settings)
      : PartialUpdateBuffer(settings, boot_image(settings)) {}
  PartialUpdateBuffer(const Settings& settings, const DurableImage& image)
      : scheme_(settings),
        format_(layout_),
        merge_rule_(merge_rule_axis.make(settings)),
        eviction_rule_(eviction_rule_axis.make(settings)),
        combining_(settings, layout_, format_, image),
        fifo_(settings, layout_, image) {}

 private:
  void on_start() override {
    give_room(combining_.free_entries() + fifo_.free_blocks() * format_.entries_per_block());
    start_eviction();
  }

  void on_message(Port /*port*/, Message& message) override {
    dispatch(
        message, [&](PartialCommit& partial) { insert(partial.update, partial.commit); },
        [&](Commit& commit) { send(lane_port, std::move(commit)); },
        [&](CommitAck& ack) { acknowledge(ack); }, [&](BlockData& data) { examine(data.contents); },
        [&](CopyStates& answer) { decide(answer); }, [&](BlocksPersisted) { finish_eviction(); });
  }

  void insert(const PartialUpdate& update, Commit& commit) {
    slices().begin({"updates", required(commit.ticket)}, "log update");
    const bool merged = combining_.merge(update, *merge_rule_, commit);
    merge_statistics.count(tally(), commit.origin, merged);
    if (merged) {
      merge_.fire();
      give_room(1);
    } else {
      if (combining_.free_entries() == 0) {
        fifo_.append(format_.pack(combining_.take_oldest_block(commit)), commit);
        // By now a real update has overwritten another.
        if (fifo_.appended() > layout_.pub_blocks()) wrap_.fire();
        uncommitted_appends_.push_back(required(commit.ticket));
      }
      combining_.append(update, commit);
    }
    send(lane_port, std::move(commit));
  }

  void acknowledge(CommitAck ack) {
    slices().end({"updates", ack.ticket});
    send(tree_updater_port, ack);
    if (uncommitted_appends_.empty() || uncommitted_appends_.front() != ack.ticket) return;
    uncommitted_appends_.pop_front();
    start_eviction();
  }

  // Reads bypass the lane, so only committed blocks count.
  void start_eviction() {
    if (evicting_ || fifo_.size() - uncommitted_appends_.size() <= fifo_.threshold()) return;
    evicting_ = true;
    slices().begin(eviction, "evict", "block", fifo_.block_at(0), "kind", BlockKind::pub);
    send(queue_port, BlockRead{0, fifo_.block_at(0), BlockKind::pub});
  }

  void examine(const Block& packed) {
    victims_ = format_.unpack(packed);
    if (victims_.empty()) return finish_eviction();
    send(tree_updater_port, CopyQuery{victims_});
  }

  void decide(const CopyStates& answer) {
    PersistBlocks request;
    for (size_t i = 0; i < victims_.size(); ++i) {
      const PartialUpdate& update = victims_[i];
      tally().add(evicted_updates);
      if (is_only_durable_copy(answer.states[i].counter)) last_counter_.fire();
      if (is_only_durable_copy(answer.states[i].mac)) last_mac_.fire();
      if (scheme_.counter_persistence->logs_partial_updates()) {
        decide(layout_.counter_of(update.data).block, update.status.counter,
               answer.states[i].counter, counter_evictions, request.blocks);
      }
      if (scheme_.mac_persistence->logs_partial_updates()) {
        decide(layout_.mac_of(update.data).block, update.status.mac, answer.states[i].mac,
               mac_evictions, request.blocks);
      }
    }
    slices().resume(eviction);
    send(tree_updater_port, std::move(request));
  }

  void decide(BlockNumber block, bool status, const CopyState& copy, const EvictionClasses& classes,
              std::vector<BlockNumber>& to_persist) {
    const bool cleaned_just_now =
        std::find(to_persist.begin(), to_persist.end(), block) != to_persist.end();
    if (!copy.cached) {
      tally().add(classes.already_evicted);
    } else if (!copy.block_dirty || cleaned_just_now) {
      tally().add(classes.clean_copy);
    } else if (eviction_rule_->must_persist(status, copy)) {
      tally().add(classes.written_back);
      to_persist.push_back(block);
    } else {
      tally().add(copy.same_value ? classes.clean_copy : classes.stale_copy);
    }
  }

  void finish_eviction() {
    tally().add(evicted_blocks);
    if (fifo_.placeholders_left() > 0) tally().add(evicted_placeholders);
    Commit commit;
    fifo_.drop_oldest(commit);
    slices().end(eviction);
    send(lane_port, std::move(commit));
    give_room(format_.entries_per_block());
    evicting_ = false;
    start_eviction();
  }

  void give_room(uint64_t entries) { send(tree_updater_port, PubRoom{entries}); }

  void on_phase(Phase phase) override {
    if (phase == Phase::measure) filled_in_warm_up_ = fifo_.appended() >= fifo_.threshold();
  }

  void on_report(Report& report) override {
    tally().add(blocks_ever_appended, fifo_.appended());
    tally().add(blocks_per_turnover, fifo_.threshold() + 1);
    if (fifo_.appended() <= fifo_.threshold()) {
      report.warnings.emplace_back(
          "The PUB has not turned over once (see pub.turnovers), so the write-backs that evicting "
          "real updates would cause are missing. Run longer, or set a smaller pub.size.");
    } else if (!filled_in_warm_up_) {
      report.warnings.emplace_back(
          "The PUB first turned over after the warm-up, so part of the measurement evicted no "
          "real update. Warm up longer.");
    }
    if (evicting_) {
      report.waits.push_back("the eviction of " + layout_.describe(fifo_.block_at(0)) +
                             " waits for its read or its write-backs");
    }
  }

  void serialize_state(Archive& archive) override {
    archive(combining_, fifo_, uncommitted_appends_, evicting_, victims_, filled_in_warm_up_);
  }

  const Scheme scheme_;
  const Layout& layout_ = scheme_.layout;
  const EntryFormat format_;
  const std::unique_ptr<const MergeRule> merge_rule_;
  const std::unique_ptr<const EvictionRule> eviction_rule_;
  const Mechanism merge_{"merge in the combining buffer"};
  const Mechanism wrap_{"wrap of the PUB"};
  // Caches that are too small write each block back before its updates come to leave.
  const Mechanism last_counter_{"PUB eviction of a counter that the NVM lacks",
                                can_lag(*scheme_.counter_persistence)};
  const Mechanism last_mac_{"PUB eviction of a MAC that the NVM lacks",
                            scheme_.has_mac_blocks() && can_lag(*scheme_.mac_persistence)};

  CombiningBuffer combining_;
  Fifo fifo_;
  std::deque<Ticket> uncommitted_appends_;
  bool evicting_ = false;
  std::vector<PartialUpdate> victims_;
  bool filled_in_warm_up_ = false;
};

const bool registered = register_unit<PartialUpdateBuffer>(
    "PartialUpdateBuffer",
    "Thoth's PUB: packs each write's minor counter and MAC into a combining buffer and then a "
    "FIFO in NVM, and has a metadata block written only if an evicted entry still needs it.",
    {{"lane", PortSpec::Links::one, "To the WritePendingQueue's lane: commits, in order."},
     {"queue", PortSpec::Links::one, "To a reader port of the WritePendingQueue: PUB blocks."},
     {"tree_updater", PortSpec::Links::one, "From the TreeUpdater's lane."}},
    scheme_sections_and({&boot_section, &merge_rule_section, &eviction_rule_section, &section}));

}  // namespace
}  // namespace secnvm::pub
