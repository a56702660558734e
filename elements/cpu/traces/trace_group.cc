#include "traces/trace_group.h"

#include <algorithm>
#include <map>
#include <sstream>

#include "traces/whole_recordings.h"

namespace secnvm {
namespace {

std::vector<std::string> trace_paths(const Settings& settings) {
  std::vector<std::string> paths;
  std::istringstream text(trace_files(settings));
  for (std::string path; std::getline(text, path);) {
    if (!path.empty()) paths.push_back(path);
  }
  return paths;
}

bool is_thread(const Trace& trace) {
  return trace.origin().recording != 0 && trace.origin().addresses == Addresses::virtual_pages;
}

}  // namespace

TraceGroup::TraceGroup(const Settings& settings, CorePlace first)
    : settings_(settings), first_(first) {
  const std::vector<std::string> paths = trace_paths(settings);
  if (paths.empty()) return;
  if (paths.size() != first.cores) {
    throw InputError("each core needs one trace, but cores = " + std::to_string(first.cores) +
                     " and trace.files names " + std::to_string(paths.size()));
  }
  const uint64_t end = first.core + first.cores / first.groups;
  for (CorePlace place = first; place.core < end; ++place.core) {
    traces_.emplace_back(settings, paths[place.core], place);
  }
  refuse_mixed_traces();
  if (trace_share_pages(settings)) join_threads();
}

void TraceGroup::refuse_mixed_traces() const {
  for (const Trace& trace : traces_) {
    if (trace.origin().addresses != traces_[0].origin().addresses) {
      throw InputError(
          "traces with virtual addresses and traces with physical addresses cannot run "
          "together, since they would share data by accident");
    }
    if (trace.origin().level != traces_[0].origin().level) {
      throw InputError(
          "traces taken below the caches and traces taken above them cannot run in one core "
          "group; set core_groups to keep them apart");
    }
  }
}

// A thread that is given again starts another copy of its process.
void TraceGroup::join_threads() {
  std::map<std::pair<uint64_t, uint32_t>, size_t> copies_of_thread;
  std::map<std::pair<uint64_t, size_t>, size_t> first_of_process;
  for (size_t index = 0; index < traces_.size(); ++index) {
    if (!is_thread(traces_[index])) continue;
    const TraceOrigin origin = traces_[index].origin();
    const size_t copy = copies_of_thread[{origin.recording, origin.thread}]++;
    const size_t first =
        first_of_process.try_emplace({origin.recording, copy}, index).first->second;
    if (first == index) continue;
    traces_[index].share_pages_of(traces_[first]);
    sharing_.insert({first, index});
  }
}

void TraceGroup::map_shared_pages() {
  const std::vector<std::string> paths = trace_paths(settings_);
  for (const size_t index : sharing_) {
    traces_[index].map_pages(TraceReader(settings_, paths[first_.core + index]));
  }
}

void TraceGroup::warn(std::vector<std::string>& warnings, bool needs_flushes) const {
  for (const Trace& trace : traces_) {
    trace.warn(warnings);
    if (needs_flushes && !below_caches()) trace.warn_if_never_flushed(warnings);
  }
  if (first_.core == 0) warn_of_broken_recordings(settings_, trace_paths(settings_), warnings);
  if (first_.groups > 1 && trace_share_pages(settings_) &&
      std::any_of(traces_.begin(), traces_.end(), is_thread)) {
    warnings.emplace_back(
        "core groups share no pages, so threads of one recording that are in different groups "
        "each have their own copy of its memory; core_groups = 1 lets them share");
  }
}

}  // namespace secnvm
