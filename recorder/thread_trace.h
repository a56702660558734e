// Turns one thread's events into its trace. A thread that does nothing gets no file.
//
// The recorder looks at instructions and not at calls, so libpmem and a program's own assembly are
// treated alike. Beside loads, stores, branches, flushes and fences, a trace has these:
// - A locked instruction is a load and a store. After a flush with no fence yet, the store also
//   waits as behind an sfence, which is not counted as a fence.
// - Non-temporal stores do not read their line. They combine in 16 buffers (write_combining.h), and
//   a line gets one clflushopt when it leaves.
// - An msync with MS_SYNC is a clwb for each line of the range that was stored to and not flushed
//   since, and then an mfence if there was any.
// - A system call that writes into a mapped file, such as read, is stores.
// - A shared mapping of a file is a persistent range, which stays marked after it is unmapped, and
//   a thread's stack is a stack range.
// - Each round of a rep instruction counts as an instruction, as does the test that ends it.
// - An access, a flush or a branch names the latest two loads, among the thread's last 255, that
//   its address or outcome was computed from. Values are followed through registers, flags and
//   memory. The stack pointer, and a value loaded outside the recorded stretch, need nothing.
// Instruction fetches, returns and direct jumps are left out.
#pragma once

#include <optional>

#include "events.h"
#include "traces/address_ranges.h"
#include "traces/binary/trace_writer.h"
#include "write_combining.h"

namespace secnvm {

// The shared files that the process has mapped, which are its persistent memory.
struct MappedFiles {
  AddressRanges ranges;
  DirtyLines dirty;
  bool stored_to = false;
};

Range range_in(const Event& event, const uint8_t* bytes);

class ThreadTrace {
 public:
  struct Counts {
    uint64_t instructions = 0;
    uint64_t loads = 0;
    uint64_t stores = 0;
    uint64_t flushes = 0;
    uint64_t fences = 0;
    uint64_t transactions = 0;
  };

  ThreadTrace(std::string path, const TraceOrigin& origin, MappedFiles& files)
      : path_(std::move(path)), origin_(origin), files_(files) {}

  // Most events are loads and branches, so those are done here, within the collector's loop.
  void execute(const Event& event, const uint8_t* bytes) {
    if (!writer_ && !opens(event)) return;
    if (event.kind == event_load) {
      count_instructions(event);
      ++counts_.loads;
      writer_->load(event.address, event.size, needs_of(event));
    } else if (event.kind == event_branch_not_taken || event.kind == event_branch_taken) {
      count_instructions(event);
      writer_->branch(event.address, event.kind == event_branch_taken, needs_of(event));
    } else {
      execute_other(event, bytes);
    }
  }
  void set_stack(Range stack) { stack_ = stack; }
  void mark_persistent(Range range);
  // Completes the file and frees its buffers.
  void finish();

  [[nodiscard]] const Counts& counts() const { return counts_; }

 private:
  static Needs needs_of(const Event& event) { return {event.nearer, event.further}; }

  // A system call's store to memory that is no mapped file.
  [[nodiscard]] bool is_foreign(const Event& event) const;
  // The file is made at the first event that counts.
  bool opens(const Event& event);
  void count_instructions(const Event& event) {
    writer_->instructions(event.instructions);
    counts_.instructions += event.instructions;
  }
  void execute_other(const Event& event, const uint8_t* bytes);
  void store(const Event& event, const uint8_t* bytes);
  void store_non_temporal(const Event& event, const uint8_t* bytes);
  void flush(uint64_t address, FlushKind kind, Needs needs = {});
  void fence(FenceKind kind);
  void synchronize(Range range);
  void drain_write_combining();

  std::string path_;
  TraceOrigin origin_;
  MappedFiles& files_;
  std::optional<Range> stack_;
  std::unique_ptr<TraceWriter> writer_;
  WriteCombining write_combining_;
  bool has_unordered_flushes_ = false;
  Counts counts_;
};

}  // namespace secnvm
