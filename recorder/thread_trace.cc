#include "thread_trace.h"

namespace secnvm {

void ThreadTrace::execute(const Event& event, const uint8_t* bytes) {
  if (event.kind == event_system_store && !mappings_.contains(event.address)) return;
  if (!writer_) {
    if (event.instructions == 0) return;
    open();
  }
  if (event.kind == event_fence) flush_combined_line();
  writer_->instructions(event.instructions);
  counts_.instructions += event.instructions;
  switch (event.kind) {
    case event_load:
      ++counts_.loads;
      return writer_->load(event.address, event.size);
    case event_non_temporal_store:
      return store_non_temporal(event, bytes);
    case event_store:
    case event_system_store:
      return store(event, bytes);
    case event_flush:
      return flush(event.address);
    case event_fence:
      ++counts_.fences;
      return writer_->fence();
    default:
      return;
  }
}

void ThreadTrace::mark_persistent(Range range) {
  if (writer_) writer_->mark(RangeKind::persistent, range.first, range.end);
}

void ThreadTrace::finish() {
  if (!writer_) return;
  flush_combined_line();
  writer_->finish();
  writer_.reset();
}

void ThreadTrace::open() {
  writer_ = std::make_unique<TraceWriter>(path_, origin_);
  if (stack_) writer_->mark(RangeKind::stack, stack_->first, stack_->end);
  for (const auto& [end, first] : mappings_.firsts_by_end()) mark_persistent({first, end});
}

void ThreadTrace::store(const Event& event, const uint8_t* bytes) {
  ++counts_.stores;
  writer_->store(event.address, event.size, bytes);
}

void ThreadTrace::flush(uint64_t address) {
  ++counts_.flushes;
  writer_->flush(address);
}

// A trace has no non-temporal stores. As a write-combining buffer does, we send their line to
// memory once, when they have filled it, move on to another line or meet a fence.
void ThreadTrace::store_non_temporal(const Event& event, const uint8_t* bytes) {
  constexpr uint64_t line_bytes = 64;
  const uint64_t line = event.address / line_bytes * line_bytes;
  if (combined_line_ != line) flush_combined_line();
  store(event, bytes);
  combined_line_ = line;
  combined_bytes_ += event.size;
  if (combined_bytes_ >= line_bytes) flush_combined_line();
}

void ThreadTrace::flush_combined_line() {
  if (combined_line_) flush(*combined_line_);
  combined_line_.reset();
  combined_bytes_ = 0;
}

}  // namespace secnvm
