// Gives a process's virtual pages their frames, from the shares of one or more cores.
//
// A page has a home in its core's lane, which follows from its address and the seed. It takes a
// spare frame only if another page is there first. Under page_size = 0B no page has a home, so
// they are packed in the order first touched.
#pragma once

#include <optional>
#include <vector>

#include "kernel/divisor.h"
#include "kernel/sparse_array.h"
#include "traces/address_ranges.h"
#include "workloads/paging.h"

namespace secnvm {

class PageTable {
 public:
  // For one of the `cores` that divide the zone between them.
  PageTable(const Settings& settings, Paging::Zone zone, uint64_t core, uint64_t cores);

  // They are used once the earlier ones are full.
  void add_shares_of(const PageTable& other) {
    shares_.insert(shares_.end(), other.shares_.begin(), other.shares_.end());
    has_threads_ = true;
  }
  // The pages of this range that have no frame yet belong to a DAX mapping.
  void add_persistent(uint64_t first, uint64_t end) { persistent_.add(first, end); }
  // Throws BadRecord if there is no frame left.
  Address translate(uint64_t address);

  void serialize(Archive& archive) { archive(persistent_, frames_, taken_, spares_tried_); }

 private:
  [[nodiscard]] std::optional<Address> home_of(uint64_t page_address) const;
  Address next_spare();
  Address take_frame(uint64_t page_address);

  Divisor page_bytes_;
  uint64_t seed_;
  // The first has the homes of ordinary pages, and the one at `dax_share_` those of DAX mappings.
  std::vector<Paging> shares_;
  size_t dax_share_ = 0;
  bool has_threads_ = false;

  AddressRanges persistent_;
  // By page number: the address of its frame, plus one.
  SparseArray<uint64_t> frames_;
  // By frame number: one if a page has it.
  SparseArray<uint8_t> taken_;
  uint64_t spares_tried_ = 0;
};

}  // namespace secnvm
