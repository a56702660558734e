// Turns one thread's events into its trace. A thread that does nothing gets no file.
#pragma once

#include <optional>

#include "events.h"
#include "traces/address_ranges.h"
#include "traces/binary/trace_writer.h"

namespace secnvm {

struct Range {
  uint64_t first = 0;
  uint64_t end = 0;
};

class ThreadTrace {
 public:
  struct Counts {
    uint64_t instructions = 0;
    uint64_t loads = 0;
    uint64_t stores = 0;
    uint64_t flushes = 0;
    uint64_t fences = 0;
  };

  ThreadTrace(std::string path, const TraceOrigin& origin, const AddressRanges& mappings)
      : path_(std::move(path)), origin_(origin), mappings_(mappings) {}

  void execute(const Event& event, const uint8_t* bytes);
  void set_stack(Range stack) { stack_ = stack; }
  void mark_persistent(Range range);
  // Completes the file and frees its buffers.
  void finish();

  [[nodiscard]] const Counts& counts() const { return counts_; }

 private:
  void open();
  void store(const Event& event, const uint8_t* bytes);
  void flush(uint64_t address);
  void store_non_temporal(const Event& event, const uint8_t* bytes);
  void flush_combined_line();

  std::string path_;
  TraceOrigin origin_;
  const AddressRanges& mappings_;
  std::optional<Range> stack_;
  std::unique_ptr<TraceWriter> writer_;
  std::optional<uint64_t> combined_line_;
  uint64_t combined_bytes_ = 0;
  Counts counts_;
};

}  // namespace secnvm
