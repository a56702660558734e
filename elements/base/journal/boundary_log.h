// What crossed one controller's edge, in plaintext and in order. It is all that the crash
// explorer's oracle knows, whatever the front end.
//
// The file starts with the line "secnvm boundary log 1". Each event then has four little-endian
// 64-bit words: kind, time in picoseconds, block and the write's number. A write adds its
// plaintext.
#pragma once

#include <optional>

#include "journal/record_file.h"
#include "kernel/sparse_blocks.h"
#include "kernel/warm_state.h"

namespace secnvm {

inline constexpr RecordFormat boundary_log_format{"boundary log", 1};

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

  // What a warm run starts with comes first, as writes that are acknowledged at time 0.
  void open(const Settings& settings) {
    file_.create(boundary_log_format);
    if (!file_.enabled()) return;
    SparseBlocks plaintext(AddressMap(settings).block_bytes());
    StateFile(settings, "plaintext").load(plaintext);
    for (const BlockNumber block : plaintext.written({0}, {UINT64_MAX})) {
      const Block value = plaintext.read(block);
      append(BoundaryEvent::Kind::write, {}, block, 0, &value);
      append(BoundaryEvent::Kind::acknowledged, {}, block);
    }
  }
  // `value` is a write's.
  void append(BoundaryEvent::Kind kind, Time time, BlockNumber block = {}, Ticket write = 0,
              const Block* value = nullptr) {
    if (!file_.enabled()) return;
    file_.word(static_cast<uint64_t>(kind));
    file_.word(time.count());
    file_.word(block.value);
    file_.word(write);
    if (value != nullptr) file_.bytes(value->data(), value->size());
  }
  void flush() { file_.flush(); }
  void serialize(Archive& archive) { archive(file_); }

 private:
  RecordWriter file_;
};

class BoundaryLogReader {
 public:
  // Reads this channel's log among those named `path`.
  BoundaryLogReader(const std::string& path, const Settings& settings)
      : file_(path_for_channel(path, settings), boundary_log_format),
        block_bytes_(AddressMap(settings).block_bytes()),
        data_blocks_(nvm_capacity(settings) / nvm_channels(settings) / block_bytes_) {}

  std::optional<BoundaryEvent> next() {
    if (file_.at_end()) return {};
    BoundaryEvent event;
    event.kind = static_cast<BoundaryEvent::Kind>(
        file_.word_up_to(static_cast<uint64_t>(BoundaryEvent::Kind::barrier)));
    event.time = Time(file_.word_up_to(INT64_MAX));
    event.block = {file_.word_up_to(data_blocks_ - 1)};
    event.write = file_.word();
    if (event.kind == BoundaryEvent::Kind::write) {
      event.value = Block(block_bytes_);
      file_.bytes(event.value.data(), block_bytes_);
    }
    return event;
  }

 private:
  RecordReader file_;
  size_t block_bytes_;
  uint64_t data_blocks_;
};

}  // namespace secnvm
