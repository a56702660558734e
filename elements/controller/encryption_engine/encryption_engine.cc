#include "encryption_engine/encryption_engine.h"

#include "kernel/unit_type.h"
#include "layout/on_chip/adr_domain.h"
#include "layout/on_chip/overflows.h"

namespace secnvm::engine {
namespace {

Tracking write_limits(const Settings& settings, const Scheme& scheme) {
  Tracking limits = scheme.schedule->tracking();
  limits.persists = std::min(
      limits.persists, two_step_persist(settings) ? wpq_entries(settings) : max_writes(settings));
  if (!scheme.grouping->orders_roots()) limits.epochs = Tracking().epochs;
  return limits;
}

}  // namespace

EncryptionEngine::EncryptionEngine(const Settings& settings)
    : scheme_(settings),
      channel_(channel_index(settings)),
      max_reads_(max_reads(settings)),
      write_limits_(write_limits(settings, scheme_)),
      reencryption_window_(reencryption_window(settings)),
      window_covers_queue_(window_covers_queue(settings)),
      max_overflows_(max_overflows(settings)),
      overflow_stalls_all_(overflow_stalls_all(settings)),
      use_before_verify_(use_before_verify(settings)),
      pad_before_verify_(use_before_verify_ || pad_before_verify(settings)),
      boundary_log_(settings) {
  if (scheme_.pad && scheme_.pad->memoizable()) {
    memoization_.emplace(*scheme_.counters, memo_statistics, tally(), settings,
                         scheme_.layout.blocks_per_page());
  }
}

void EncryptionEngine::on_message(Port port, Message& message) {
  dispatch(
      message, [&](ReadRequest& request) { receive(port, request); },
      [&](WriteRequest& request) { receive(port, request); },
      [&](PersistBarrier barrier) { receive(barrier); },
      [&](CounterValue& value) { receive(value); }, [&](MacValue& value) { receive(value); },
      [&](BlockData& data) { receive(data); }, [&](WritePrepared& prepared) { receive(prepared); },
      [&](CommitAck& ack) { receive(ack); }, [&](OverflowPlace place) { receive(place); },
      [&](WriteWatch& written) { leave_window(written.block); },
      [&](TreeAlarm& alarm) {
        ++tree_failures_;
        raise_alarm(alarm.block, "the tree");
      });
}

void EncryptionEngine::on_timer(Timer timer) {
  timer.kind == decrypted ? release_unverified(timer.subject) : finish_read(timer.subject);
}

void EncryptionEngine::on_phase(Phase phase) {
  if (phase != Phase::measure) return;
  for (auto& [page, reencryption] : reencryptions_) reencryption.origin = Origin::warm_up;
}

void EncryptionEngine::on_report(Report& report) {
  tally().add(integrity_failures, failures_);
  tally().add(tree_failures, tree_failures_);
  if (failures_ > 0) report.warnings.push_back("Integrity failure: " + first_failure_ + ".");
  report_memoization(report);
  boundary_log_.flush();
  report.add_wait(waiting_reads_.size() + waiting_writes_.size(), "requests wait for admission");

  for (const Ticket ticket : reads_.keys(Report::waits_named)) {
    report.waits.push_back("a read of " + scheme_.layout.describe(reads_.at(ticket).block) +
                           " waits for its ciphertext, counter or MAC");
  }
  for (const Ticket ticket : writes_.keys(Report::waits_named)) {
    const Write& write = writes_.at(ticket);
    report.waits.push_back("a write of " + scheme_.layout.describe(write.block) +
                           (write.job ? " waits for its commit" : " waits for its counter"));
  }
}

void EncryptionEngine::serialize_state(Archive& archive) {
  archive(next_ticket_, reads_, writes_, waiting_reads_, waiting_writes_, admitted_reads_,
          admitted_writes_, admitted_by_epoch_, arriving_epoch_, arriving_epoch_has_writes_,
          encrypting_epoch_, unencrypted_, blocks_, pages_, last_persist_leaves_, reencryptions_,
          node_overflows_, page_overflow_waits_, node_overflow_waits_, hit_history_, boundary_log_,
          failures_, tree_failures_, first_failure_);
  if (memoization_) archive(*memoization_);
}

namespace {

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
