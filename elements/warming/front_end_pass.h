// The first stage of the functional warm-up: all cores and their caches, run without time. It gives
// the requests that reach the controllers.
#pragma once

#include <deque>

#include "warming/group_pass.h"

namespace secnvm::warming {

class FrontEndPass {
 public:
  // From the state that save() left in `folder`, or with none from the start.
  FrontEndPass(const Settings& settings, const std::string& folder);

  // Whether a core has yet to fill its memory.
  [[nodiscard]] bool fills() const;
  // Works for some milliseconds towards so many operations on each core, and tells whether it has
  // arrived. requests() then has those of this call. A fill comes before the first operation.
  bool advance(uint64_t operations);
  [[nodiscard]] const Requests& requests() const { return requests_; }
  // Since the start.
  [[nodiscard]] const Statistics& statistics() const { return statistics_; }

  void save(const std::string& folder);

 private:
  Statistics statistics_;
  Requests requests_;
  std::deque<GroupPass> groups_;
};

// Reads traces only to see how long they are.
class TraceSkim {
 public:
  explicit TraceSkim(const Settings& settings);

  // Whether each trace has so many operations. Nothing, if some milliseconds have not told yet.
  std::optional<bool> reaches(uint64_t operations);

 private:
  Statistics statistics_;
  std::deque<TraceGroup> groups_;
  std::vector<Program> programs_;
};

}  // namespace secnvm::warming
