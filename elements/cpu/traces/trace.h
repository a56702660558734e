// One core's operations, streamed from a trace file.
#pragma once

#include "kernel/tally.h"
#include "traces/trace_batch.h"
#include "traces/trace_reader.h"

namespace secnvm {

class Trace final : public OperationSource {
 public:
  // Opens the file and recognises its format, or throws an InputError.
  Trace(const Settings& settings, const std::string& path, CorePlace place);

  [[nodiscard]] bool warming_up() const override { return counts_.operations < warmup_; }
  bool next(Batch& batch) override;
  void serialize(Archive& archive) override;

  // Of an operation in the latest batch.
  [[nodiscard]] Role role(size_t index) const { return roles_[index]; }
  [[nodiscard]] TraceOrigin origin() const { return reader_.origin(); }

  void share_pages_of(Trace& owner) { space_.share_pages_of(owner.space_); }
  // Gives a frame to every page that `ahead`, another reader of this file, touches.
  void map_pages(TraceReader ahead);

  void warn(std::vector<std::string>& warnings) const { reader_.warn(warnings); }
  void warn_if_never_flushed(std::vector<std::string>& warnings) const;

 private:
  void check_at_end() const;

  TraceReader reader_;
  AddressSpace space_;
  uint64_t warmup_;
  TraceCounts counts_;
  uint64_t warmup_instructions_ = 0;
  std::vector<Role> roles_;
  Tally tally_;
};

}  // namespace secnvm
