// What crossed one controller's edge, in plaintext and in order. It is all that the crash
// explorer's oracle knows, whatever the front end. docs/recovery.md gives the format.
#pragma once

#include <optional>

#include "journal/record_file.h"
#include "kernel/block.h"

namespace secnvm {

inline Section boundary_log_section;

inline const Text boundary_log_path{
    boundary_log_section, "engine.boundary_log", "",
    "A file to record every request and acknowledgement in. With several channels, each adds its "
    "number to the name."};

struct BoundaryEvent {
  enum class Kind : uint8_t { read = 0, write = 1, acknowledged = 2, barrier = 3 };

  Kind kind = Kind::read;
  Time time{};
  BlockNumber block;
  Ticket write = 0;  // Pairs an acknowledgement with its write. Later writes have larger ones.
  Block value;       // Of a write.
};

class BoundaryLogWriter {
 public:
  explicit BoundaryLogWriter(const Settings& settings)
      : file_(path_for_channel(boundary_log_path(settings), settings)) {}

  void open();
  // `value` is a write's.
  void append(BoundaryEvent::Kind kind, Time time, BlockNumber block = {}, Ticket write = 0,
              const Block* value = nullptr) {
    if (file_.enabled()) record({kind, time, block, write, value != nullptr ? *value : Block()});
  }
  void flush() { file_.flush(); }
  void serialize(Archive& archive) { archive(file_); }

 private:
  void record(const BoundaryEvent& event);

  RecordWriter file_;
};

class BoundaryLogReader {
 public:
  // Reads this channel's log among those named `path`.
  BoundaryLogReader(const std::string& path, const Settings& settings);

  std::optional<BoundaryEvent> next();

 private:
  RecordReader file_;
  size_t block_bytes_;
  uint64_t data_blocks_;
};

}  // namespace secnvm
