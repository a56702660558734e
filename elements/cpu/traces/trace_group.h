// The traces of one core group, and the pages that the threads of a recording share.
#pragma once

#include <set>

#include "traces/trace.h"

namespace secnvm {

class TraceGroup {
 public:
  // Opens the trace of each core from `first` to the end of its group. None, under a workload.
  TraceGroup(const Settings& settings, CorePlace first);

  // Null under a workload.
  Trace* of(CorePlace place) {
    return traces_.empty() ? nullptr : &traces_[place.core - first_.core];
  }
  [[nodiscard]] bool below_caches() const {
    return !traces_.empty() && traces_[0].origin().level == Level::below_caches;
  }

  // Comes before any operation. Shared pages get their frames thread by thread, in a pass of its
  // own. In a run, which of two came first to a frame would depend on the scheme and the front end.
  void map_shared_pages();
  void warn(std::vector<std::string>& warnings, bool needs_flushes) const;

 private:
  void refuse_mixed_traces() const;
  void join_threads();

  Settings settings_;
  CorePlace first_;
  std::vector<Trace> traces_;
  std::set<size_t> sharing_;
};

}  // namespace secnvm
