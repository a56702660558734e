// One core's persistency model (PLP §II): the lines that it has stored to in the current epoch,
// which the hardware writes back when the epoch ends. Strict persistency is an epoch for each
// store. Under eADR stores are durable in program order as it is, which satisfies both.
//
// The core sends an epoch's writes and a persist barrier, and goes on; only a fence waits for them.
// A controller orders only its own writes, so before a store to another channel the core waits for
// all older epochs.
#pragma once

#include <bitset>
#include <deque>
#include <unordered_set>

#include "front_end/line_table.h"
#include "front_end/parameters.h"
#include "kernel/eadr.h"
#include "workloads/operation.h"

namespace secnvm {

class OpenEpoch {
 public:
  explicit OpenEpoch(const Settings& settings)
      : enabled_(core_persistency(settings) != "explicit" && !eadr(settings)),
        persistent_stack_(core_persistent_stack(settings)),
        length_(core_persistency(settings) == "strict" ? 1 : core_epoch_stores(settings)) {}

  [[nodiscard]] bool covers(const Operation& operation) const {
    return enabled_ && operation.kind == Operation::Kind::store &&
           (persistent_stack_ || !operation.on_stack);
  }

  // A controller orders its own writes. Across several, only waiting for the older epochs does.
  [[nodiscard]] bool must_wait_to_store_on(size_t channel) const {
    return older_channels_.count() > (older_channels_[channel] ? 1 : 0);
  }
  void older_epochs_are_durable() { older_channels_.reset(); }

  void add(LineId line, size_t channel) {
    channels_.set(channel);
    if (known_.insert(line).second) lines_.push_back(line);
  }
  void count_store() {
    if (++stores_ == length_) end();
  }

  // While it is ending, the core takes its lines one by one, and then begins the next.
  void end() { ending_ = ending_ || !lines_.empty(); }
  [[nodiscard]] bool ending() const { return ending_; }
  [[nodiscard]] bool has_lines() const { return !lines_.empty(); }
  LineId take_line() {
    const LineId line = lines_.front();
    lines_.pop_front();
    known_.erase(line);
    return line;
  }
  void begin_next() {
    ending_ = false;
    stores_ = 0;
    older_channels_ |= std::exchange(channels_, {});
  }

  void serialize(Archive& archive) {
    archive(lines_, known_, stores_, ending_, channels_, older_channels_);
  }

 private:
  bool enabled_;
  bool persistent_stack_;
  uint64_t length_;

  std::deque<LineId> lines_;
  std::unordered_set<LineId> known_;
  uint64_t stores_ = 0;
  bool ending_ = false;
  std::bitset<256> channels_;
  std::bitset<256> older_channels_;
};

}  // namespace secnvm
