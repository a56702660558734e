// The persistent combining buffer, PCB (Thoth §IV-C, with merging). It lives in
// the ADR domain. An update to a data block that is already here replaces the older one. The
// oldest block of entries leaves for the FIFO only when its room is needed, so that all of the
// buffer serves for merging.
//
// Its bounds are registers, so a crash needs no padding.
#pragma once

#include <vector>

#include "kernel/durable_image.h"
#include "partial_update_buffer/entry_format.h"
#include "partial_update_buffer/merge_rule.h"

namespace secnvm::pub {

class CombiningBuffer {
 public:
  CombiningBuffer(const Settings& settings, const Layout& layout, const EntryFormat& format,
                  const DurableImage& image);

  // Oldest first.
  [[nodiscard]] const std::vector<PartialUpdate>& entries() const { return entries_; }
  [[nodiscard]] size_t free_entries() const { return capacity_ - entries_.size(); }

  // False if no entry is for the same data block.
  bool merge(const PartialUpdate& update, const MergeRule& rule, Commit& commit);
  void append(const PartialUpdate& update, Commit& commit);
  std::vector<PartialUpdate> take_oldest_block(Commit& commit);

  template <class MacOf>
  void replace_macs(MacOf mac_of, Commit& commit) {
    for (size_t position = 0; position < entries_.size(); ++position) {
      entries_[position].second_level_mac = mac_of(entries_[position]);
      store(position, commit);
    }
  }

  void serialize(Archive& archive) { archive(entries_, first_); }

 private:
  [[nodiscard]] Register registers_of(size_t position) const;
  void store(size_t position, Commit& commit) const;

  const Layout& layout_;
  const size_t entries_per_block_;
  const size_t capacity_;
  std::vector<PartialUpdate> entries_;
  uint64_t first_;  // How many entries have left.
};

}  // namespace secnvm::pub
