// A channel's journal: its settings, then every commit in order. Any prefix of it is the durable
// state at some instant.
//
// The file starts with the line "secnvm journal 1". The rest is little-endian 64-bit words and raw
// bytes; a text is its length and its bytes. First come the number of settings, and each as two
// texts. Then each commit has:
// - its time in picoseconds;
// - the number of blocks, each with its number in the channel, its kind (kernel/block_kind.h),
//   contents, co-located MAC (length and bytes) and check bits;
// - the number of registers, each with file, index and value;
// - 1 if it is inside an epoch, or else 0;
// - 1 if it holds a ciphertext, and then its block and counter, or else 0.
//
// From 0 up, the files of registers are the root, the small tree's root, the re-encryption status,
// the PUB's bounds, the combining buffer, the recovery root, the bitmap, the set of inner roots,
// and their entries. Other policies and plug-ins add more.
#pragma once

#include <functional>
#include <optional>

#include "journal/record_file.h"
#include "kernel/durable_image.h"

namespace secnvm {

inline Section journal_section;

inline const Text journal_path{
    journal_section, "wpq.journal", "",
    "A file to record every commit in. With several channels, each adds its "
    "number to the name."};

inline Section boot_section;

inline const Text boot_journal{
    boot_section, "boot.journal", "",
    "Start from what this journal leaves durable, which must be a state that "
    "has been recovered. `secnvm crash` sets it to carry on after a crash."};

// What the channel holds when the run starts cold: nothing, unless there is a boot journal.
DurableImage boot_image(const Settings& settings);
// Or when it starts warm.
DurableImage warm_image(const Settings& settings);

class JournalWriter {
 public:
  // With an empty path it keeps nothing.
  JournalWriter(std::string path, Settings settings)
      : file_(std::move(path)), settings_(std::move(settings)) {}

  void open();
  [[nodiscard]] bool enabled() const { return file_.enabled(); }
  // What a warm run starts with, as commits at time 0, which no other commit has.
  void append_start(const DurableImage& image,
                    const std::function<BlockKind(BlockNumber)>& kind_of);
  void append(Time time, const Commit& commit);
  void flush() { file_.flush(); }
  void serialize(Archive& archive) { archive(file_); }

 private:
  RecordWriter file_;
  Settings settings_;
};

struct JournalEntry {
  Time time{};
  Commit commit;
};

class JournalReader {
 public:
  explicit JournalReader(std::string path);

  // Enough to build the channel's Scheme.
  [[nodiscard]] const Settings& settings() const { return settings_; }
  std::optional<JournalEntry> next();

 private:
  RecordReader file_;
  Settings settings_;
  size_t block_bytes_ = 0;
};

}  // namespace secnvm
