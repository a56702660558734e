#include "workloads/workload.h"

#include <algorithm>

#include "kernel/text.h"

namespace secnvm {

WarmupCount::WarmupCount(Section& section)
    : Ranged(Dimension::count, section, "workload.warmup", "auto", "0", "1000000000000",
             "Timed operations per core before the statistics are reset. With auto, as many as "
             "workload.operations, and at most 5000.") {}

uint64_t WarmupCount::operator()(const Settings& settings) const {
  constexpr uint64_t thoth_warmup = 5000;  // Thoth §V-A
  if (automatic(settings)) return std::min(workload_operations(settings), thoth_warmup);
  if (!parse_quantity(text(settings), Dimension::count)) {
    refuse(settings, "expected a whole number; the allowed range is " + allowed());
  }
  return value(settings);
}

std::string WarmupCount::canonical(const Settings& settings) const {
  return automatic(settings) ? "auto" : format_quantity((*this)(settings), Dimension::count);
}

bool WarmupCount::automatic(const Settings& settings) const {
  return lower_case(trimmed(text(settings))) == "auto";
}

std::unique_ptr<OperationSource> make_workload(const Settings& settings, uint64_t core,
                                               uint64_t cores) {
  return workload.make(settings)->source(settings, core, cores);
}

}  // namespace secnvm
