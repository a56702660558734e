// One channel of a recorded run, wound forward a commit at a time. Its files are streamed.
#pragma once

#include <optional>

#include "explorer/diagnosis.h"
#include "journal/journal.h"

namespace secnvm {

class RecordedChannel {
 public:
  // The settings are the whole run's, and name its journal and its boundary log.
  RecordedChannel(const Settings& run, uint64_t channel);

  [[nodiscard]] const Scheme& scheme() const { return scheme_; }
  // Without those at time 0, which are the warm state that the run started from.
  [[nodiscard]] uint64_t commits() const { return commits_; }
  [[nodiscard]] const DurableImage& image() const { return image_; }
  [[nodiscard]] bool inside_epoch() const { return inside_epoch_; }
  Examiner& examiner() { return examiner_; }
  // From its start.
  [[nodiscard]] JournalReader open_journal() const;

  // Time::max() after the last.
  [[nodiscard]] Time next_commit_time() const { return next_ ? next_->time : Time::max(); }
  JournalEntry commit_next();
  void hear_boundary_until(Time instant);

  // Of the image as it stands.
  Recovery& recovery();
  [[nodiscard]] Recovery recover(const DurableImage& image) const {
    return {settings_, scheme_, image};
  }
  // Of the image as it stands, or after some commits of a recovery of it that was `interrupted`.
  std::optional<CrashFailure> judge(Recovery& recovery,
                                    const std::vector<Commit>& interrupted = {});

  // A journal that ends in the recovered state, for boot.journal.
  void write_recovered_journal(const std::string& path);

 private:
  void assume_boot_image();

  const Settings settings_;
  const uint64_t channel_;
  const Scheme scheme_;
  JournalReader journal_;
  std::optional<JournalEntry> next_;
  uint64_t commits_ = 0;
  uint64_t committed_ = 0;
  bool inside_epoch_ = false;
  DurableImage image_;
  std::optional<Recovery> recovery_;
  Oracle oracle_;
  Examiner examiner_;
};

}  // namespace secnvm
