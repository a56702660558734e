#include "tree_updater/tree_updater.h"

#include "journal/journal.h"
#include "kernel/unit_type.h"
#include "layout/on_chip/metadata_caches.h"
#include "layout/on_chip/overflows.h"
#include "policies/tree_rebuild.h"
#include "timeline/latency_parts.h"

namespace secnvm::tree_updater {
namespace {

bool nodes_can_overflow(const Scheme& scheme) {
  const Counters* counters = scheme.tree ? scheme.tree->write_counters() : nullptr;
  return counters != nullptr && counters->format().can_overflow() && scheme.layout.levels() > 1;
}

}  // namespace

TreeUpdater::TreeUpdater(const Settings& settings)
    : settings_(settings),
      scheme_(settings),
      max_misses_(max_misses(settings)),
      resigning_window_(reencryption_window(settings)),
      window_covers_queue_(window_covers_queue(settings)),
      misses_stall_(misses_stall(settings)),
      ideal_cache_(ideal_metadata_cache(settings)),
      flushes_at_end_(scheme_.counters && flush_at_end(settings)),
      boot_image_(boot_image(settings)),
      node_overflow_("overflow of a tree node", nodes_can_overflow(scheme_)),
      deferred_(scheme_.shortcut ? max_deferred_checks(settings) : 0) {
  const Counters* counters = scheme_.tree ? scheme_.tree->write_counters() : nullptr;
  if (counters != nullptr && scheme_.tree->signer()->memoizable()) {
    memoization_.emplace(*counters, memo_statistics, tally(), settings, layout_.arity(), 1);
  }
}

// After a recovery, the nodes that it rebuilt go back into the cache, dirty as they were.
void TreeUpdater::on_start() {
  if (boot_journal(settings_).empty() || !scheme_.recovery_aid) return;
  RecoveryWorkspace workspace(settings_, scheme_, boot_image_);
  const LostNodes lost = rebuild_suspects(workspace);
  if (const std::optional<Alarm>& alarm = workspace.alarm())
    boot_journal.refuse(settings_, alarm->reason);
  scheme_.recovery_aid->resume(boot_image_, lost.covered());
  for (const auto& [node, growth] : lost.growth) {
    growth_.resume(node, growth);
    store_[node].entry = scheme_.digest(node, scheme_.unpacked(node, boot_image_).contents);
  }
  for (const auto& [node, contents] : lost.contents) {
    Resident& resident = store_[node];
    resident.state = Resident::State::verified;
    resident.dirty = true;
    resident.contents = contents;
    hold(node, {Waiter::Kind::nobody, 0, {}});
  }
}

void TreeUpdater::on_message(Port /*port*/, Message& message) {
  dispatch(
      message,
      [&](CounterRead& read) {
        if (memoization_) memoization_->count_access();
        const auto kind = read.also_unverified ? Waiter::Kind::impatient_counter_read
                                               : Waiter::Kind::counter_read;
        hold(layout_.counter_of(read.data).block, {kind, read.ticket, read.data});
      },
      [&](MacRead& read) {
        hold(layout_.mac_of(read.data).block, {Waiter::Kind::mac_read, read.ticket, read.data});
      },
      [&](PubRoom& room) { pub_room_ += room.updates; },
      [&](PrepareWrite& prepare) { receive(prepare); }, [&](Persist& persist) { receive(persist); },
      [&](CacheAnswer& answer) { receive(answer); },
      [&](CacheSuggestion& suggestion) { receive(suggestion); },
      [&](BlockData& data) { receive(data); }, [&](CommitAck& ack) { finish_job(ack.ticket); },
      [&](OverflowPlace) { use_overflow_place(); },
      [&](WriteWatch& written) { leave_window(written.ticket); },
      [&](CopyQuery& query) { receive(query); }, [&](PersistBlocks& request) { receive(request); });
  seal_due_jobs();
  flush_if_idle();
}

void TreeUpdater::on_phase(Phase phase) {
  flushing_ = flushes_at_end_ && phase == Phase::drain;
  flush_if_idle();
}

void TreeUpdater::on_timer(Timer timer) {
  switch (static_cast<TimerKind>(timer.kind)) {
    case fill_hashed:
      store_.at({timer.subject}).fill.hashed = true;
      finish_fill_step({timer.subject});
      break;
    case fill_checked:
      finish_fill({timer.subject});
      break;
    case node_hashed:
      note("seal", {timer.subject});
      seal_write_back(timer.subject, jobs_.at(timer.subject));
      break;
    case block_resigned:
      note("seal", {timer.subject});
      seal_resigning(timer.subject);
      break;
    case job_due:
      break;
  }
  seal_due_jobs();
  flush_if_idle();
}

void TreeUpdater::on_report(Report& report) {
  if (scheme_.tree) tally().raise(levels, layout_.height());
  for (const BlockNumber block : store_.keys()) {
    if (store_.at(block).dirty) tally().add(dirty_at_end);
  }
  report.add_wait(lookups_.size(), "lookups wait for the MetadataCache");
  report.add_wait(fetches_in_flight_, "metadata fetches wait for the NVM");
  report.add_wait(unsealed_.size(), "updates wait for room in the PUB or the shadow table");
  for (const Ticket ticket : jobs_.keys(Report::waits_named)) {
    const Job& job = jobs_.at(ticket);
    report.waits.push_back("a write of " + layout_.describe(job.block) + " waits for " +
                           (job.blocks_missing > 0 ? "metadata" : "its commit"));
  }
}

void TreeUpdater::serialize_state(Archive& archive) {
  archive(scheme_, store_, registers_, growth_, deferred_, lookups_, waiting_fetches_,
          fetches_in_flight_, flushing_, next_job_, jobs_, unscheduled_, scheduling_epoch_,
          unsealed_, rootless_, pub_room_, last_stall_ended_, node_overflows_, outdated_,
          awaiting_overflow_place_);
  if (memoization_) archive(*memoization_);
}

namespace {

const bool registered = register_unit<TreeUpdater>(
    "TreeUpdater",
    "Holds the on-chip counters, MACs and tree nodes, verifies them as they come from NVM, "
    "updates the tree, and seals each write and write-back into one commit.",
    {{"lane", PortSpec::Links::one,
      "To the PartialUpdateBuffer or, without one, the WritePendingQueue: commits, in order."},
     {"queue", PortSpec::Links::one, "To a reader port of the WritePendingQueue: metadata."},
     {"cache", PortSpec::Links::one, "To the MetadataCache."},
     {"engine", PortSpec::Links::one, "From the EncryptionEngine."}},
    scheme_sections_and({&boot_section, &section, &write_part::section}));

}  // namespace
}  // namespace secnvm::tree_updater
