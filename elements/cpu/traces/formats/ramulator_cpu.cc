// The CPU traces of Ramulator 1 and 2, which have the same columns. Version 1 sends each record to
// the memory, and version 2 through a last-level cache. A file tells them apart only in part:
// version 2 reads no hexadecimal, and a cache seldom misses a line that it has just fetched.
//
// A line is: instructions read-address [write-back-address]. A decimal file in which 100 or more
// reads, and over a tenth of them, repeat a recent line is refused with both names. Any other is
// read as version 1's, with a warning. All of our caches stand in for version 2's one.
#include <utility>

#include "traces/column_format.h"

namespace secnvm {
namespace {

constexpr std::string_view ramulator_cpu_columns = "gap:decimal address writeback?";

struct RamulatorCpu final : ColumnFormat {
  RamulatorCpu()
      : ColumnFormat(ramulator_cpu_columns, {Addresses::virtual_pages, Level::below_caches}) {}

  [[nodiscard]] std::string assumption() const override {
    if (seen().prefix) return {};
    return "went straight to the memory, as in Ramulator 1; trace.format=ramulator-cpu confirms "
           "that, and ramulator2-cpu sends it through the caches, as Ramulator 2 does";
  }
};

class Ramulator2Cpu final : public ColumnFormat {
 public:
  Ramulator2Cpu()
      : ColumnFormat(ramulator_cpu_columns, {Addresses::virtual_pages, Level::above_last_cache}) {}

  [[nodiscard]] Fit fit() const override {
    constexpr uint64_t fewest_hits = 100;
    const bool is_unfiltered = hits_ >= fewest_hits && 10 * hits_ > seen().records;
    return is_unfiltered && !seen().prefix ? Fit::likely : Fit::unlikely;
  }

 private:
  // Counts the hits of a cache of 256 KiB, which is smaller than any last level.
  void access(bool writes, uint64_t address, TraceSink& sink) override {
    const uint64_t line = address / traced_line_bytes;
    if (std::exchange(lines_[line % lines_.size()], line + 1) == line + 1) ++hits_;
    request_line(sink, writes, address);
  }

  std::array<uint64_t, 4096> lines_{};  // Each plus one.
  uint64_t hits_ = 0;
};

const bool registered =
    trace_format.add<RamulatorCpu>(
        "ramulator-cpu",
        "Ramulator's CPU trace: the misses and write-backs of a last-level cache.") &&
    trace_format.add<Ramulator2Cpu>(
        "ramulator2-cpu", "The same columns as Ramulator 2 plays them: through the caches.");

}  // namespace
}  // namespace secnvm
