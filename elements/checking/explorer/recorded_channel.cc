#include "explorer/recorded_channel.h"

#include "explorer/persist_order.h"

namespace secnvm {

RecordedChannel::RecordedChannel(const Settings& run, uint64_t channel)
    : settings_(for_channel(run, channel)),
      channel_(channel),
      scheme_(settings_),
      journal_(open_journal()),
      next_(journal_.next()),
      image_(boot_image(settings_)),
      oracle_({boundary_log_path(settings_), settings_}, scheme_.layout.block_bytes()),
      examiner_(scheme_, oracle_) {
  assume_boot_image();
  while (next_commit_time() == Time{}) commit_next();
  for (JournalReader counting = open_journal(); counting.next();) ++commits_;
  commits_ -= committed_;
}

JournalReader RecordedChannel::open_journal() const {
  return JournalReader(path_for_channel(journal_path(settings_), settings_));
}

// A run that carried on after a crash owes whatever it started with.
void RecordedChannel::assume_boot_image() {
  for (const BlockNumber data : image_.written({0}, {scheme_.layout.data_blocks()}))
    examiner_.watch(data);
  examiner_.examine(recovery());
  for (const auto& [data, reading] : examiner_.readings()) oracle_.assume(data, reading.plaintext);
}

JournalEntry RecordedChannel::commit_next() {
  JournalEntry entry = std::move(required(next_));
  next_ = journal_.next();
  ++committed_;
  inside_epoch_ = entry.commit.inside_epoch;
  recovery_.reset();
  image_.apply(entry.commit);
  examiner_.note(entry.commit);
  return entry;
}

void RecordedChannel::hear_boundary_until(Time instant) {
  for (const BlockNumber data : oracle_.advance_to(instant)) examiner_.watch(data);
}

Recovery& RecordedChannel::recovery() {
  return recovery_ ? *recovery_ : recovery_.emplace(settings_, scheme_, image_);
}

std::optional<CrashFailure> RecordedChannel::judge(Recovery& recovery,
                                                   const std::vector<Commit>& interrupted) {
  const std::optional<BlockNumber> faulty = examiner_.examine_changes(recovery, interrupted);
  if (recovery.alarm() || faulty) {
    return diagnose(scheme_, channel_, recovery.alarm(), examiner_.readings(), faulty);
  }
  if (!oracle_.has_seen_a_barrier()) return {};
  const std::optional<BlockNumber> overtaken =
      overtaken_across_epochs(oracle_, examiner_.readings());
  return overtaken ? std::optional(broken_order(scheme_, channel_, *overtaken)) : std::nullopt;
}

void RecordedChannel::write_recovered_journal(const std::string& path) {
  JournalReader original = open_journal();
  JournalWriter copy(path_for_channel(path, settings_), original.settings());
  copy.open();
  Time time{};
  for (uint64_t left = committed_; left > 0; --left) {
    const std::optional<JournalEntry> entry = original.next();
    time = required(entry).time;
    copy.append(time, required(entry).commit);
  }
  for (const Commit& commit : recovery().workspace().commits()) copy.append(time, commit);
  copy.flush();
}

}  // namespace secnvm
