// A counter overflow (SecPM §3.5). Once the page's older requests are done, the write that
// overflowed commits with the new counter block and the status register. Every other block is
// then read, verified and written again in the background, as a persist that clears its pending
// bit. Only a request for a block that is still pending waits.
//
// SecPM re-encrypts through the last-level cache. Here the page is read from NVM, blocks that were
// never written included. Under Thoth, each rewritten block leaves a partial update.
#pragma once

#include <map>

#include "encryption_engine/declarations.h"
#include "layout/on_chip/overflows.h"
#include "layout/reencryption_status.h"
#include "policies/scheme.h"

namespace secnvm::engine {

// A page is named by any of its data blocks.
class Reencryptor {
 public:
  Reencryptor(Statistics& tally, const Settings& settings, const Scheme& scheme)
      : tally_(tally),
        scheme_(scheme),
        window_(reencryption_window(settings)),
        window_covers_queue_(window_covers_queue(settings)),
        stalls_all_(overflow_stalls_all(settings)),
        overflow_("overflow of a counter",
                  scheme.counters && scheme.counters->format().can_overflow()),
        free_places_(max_overflows(settings)) {}

  [[nodiscard]] bool stalls_admission() const { return page_stalls_ || node_waits_; }
  [[nodiscard]] bool is_pending(BlockNumber data) const {
    const auto found = running_.find(page_of(data));
    return found != running_.end() && found->second.committed.pending(slot_of(data).index);
  }

  // Says whether there is a place, and the page's last re-encryption has ended.
  bool ask_to_begin(BlockNumber data) {
    if (free_places_ == 0) page_stalls_ = stalls_all_;
    return free_places_ > 0 && running_.count(page_of(data)) == 0;
  }

  // Gives the persist for the write of `data`, which takes the counters from `stored` to `after`.
  Persist begin(BlockNumber data, const Block& stored, const Block& after) {
    tally_.add(overflows);
    overflow_.fire();
    const Slot slot = slot_of(data);
    const CounterFormat& format = scheme_.counters->format();
    const Block before = scheme_.counters->opened(slot.block, stored);
    ReencryptionStatus status(free_register(), page_of(data), before);
    for (size_t index = 0; index < scheme_.layout.blocks_per_page(); ++index) {
      const bool changed = format.value(after, index) != format.value(before, index);
      if (changed && index != slot.index) status.add_pending(index);
    }
    running_[page_of(data)] = {status, status};
    --free_places_;
    Persist persist;
    persist.cause = Persist::Cause::overflow;
    persist.registers = status.begin();
    return persist;
  }

  // Calls `read` with each block for which the window now has room, and with its old counter.
  template <class StartRead>
  void fill_window(BlockNumber data, StartRead read) {
    Reencryption& job = running_.at(page_of(data));
    for (; job.next < scheme_.layout.blocks_per_page() && job.in_window < window_; ++job.next) {
      if (!job.sent.pending(job.next)) continue;
      ++job.in_window;
      const BlockNumber block = scheme_.layout.data_block(job.sent.page(), job.next);
      read(block, scheme_.counter_value(job.sent.old_counters(), block));
    }
  }

  Persist persist_for(BlockNumber data) {
    Reencryption& job = running_.at(page_of(data));
    Persist persist;
    persist.cause = Persist::Cause::reencryption;
    persist.origin = job.origin;
    persist.registers = job.sent.finish_block(slot_of(data).index);
    return persist;
  }

  // Says whether the block is to leave the window now, and not once the device has written it.
  bool commit(BlockNumber data) {
    Reencryption& job = running_.at(page_of(data));
    if (job.origin != Origin::warm_up) tally_.add(reencrypted_blocks);
    job.committed.finish_block(slot_of(data).index);
    return !window_covers_queue_;
  }
  void leave_window(BlockNumber data) { --running_.at(page_of(data)).in_window; }

  // After fill_window(), an empty window means that the page is done. Its place is to be returned.
  bool try_to_end(BlockNumber data) {
    return running_.at(page_of(data)).in_window == 0 && running_.erase(page_of(data)) != 0;
  }

  // Says whether a tree node now gets a place. It goes before pages, as all requests wait for it.
  bool receive(OverflowPlace place) {
    if (place == OverflowPlace::wanted) node_waits_ = true;
    if (place == OverflowPlace::returned) ++free_places_;
    page_stalls_ = false;
    if (free_places_ == 0 || !std::exchange(node_waits_, false)) return false;
    --free_places_;
    return true;
  }

  void end_warm_up() {
    for (auto& [page, job] : running_) job.origin = Origin::warm_up;
  }

  void serialize(Archive& archive) { archive(running_, free_places_, page_stalls_, node_waits_); }

 private:
  struct Reencryption {
    ReencryptionStatus sent;
    ReencryptionStatus committed;
    size_t next = 0;
    size_t in_window = 0;
    Origin origin = Origin::reencryption;
  };

  [[nodiscard]] uint64_t page_of(BlockNumber data) const { return scheme_.layout.page_of(data); }
  [[nodiscard]] Slot slot_of(BlockNumber data) const { return scheme_.layout.counter_of(data); }
  [[nodiscard]] size_t free_register() const {
    size_t number = 0;
    const auto has_it = [&](const auto& entry) { return entry.second.sent.number() == number; };
    while (std::any_of(running_.begin(), running_.end(), has_it)) ++number;
    return number;
  }

  Statistics& tally_;
  const Scheme& scheme_;
  const uint64_t window_;
  const bool window_covers_queue_;
  const bool stalls_all_;
  const Mechanism overflow_;

  std::map<uint64_t, Reencryption> running_;  // By page.
  uint64_t free_places_;
  bool page_stalls_ = false;
  bool node_waits_ = false;
};

}  // namespace secnvm::engine
