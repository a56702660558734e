// Gives a process's virtual pages their frames, from the shares of one or more cores.
//
// A page has a home in its core's lane, which follows from its address and the seed. It takes a
// spare frame only if another page is there first. Under page_size = 0B no page has a home, so
// they are packed in the order first touched.
//
// A lane is a 16th of the group's capacity for persistent mappings and a 16th for the rest, or an
// eighth where there is one page size, and less above eight cores. The unused part of a mapping's 2
// MiB page costs no capacity. A group with under 32 MiB, or 4 MiB a core, has no such pages.
#pragma once

#include <array>
#include <optional>
#include <vector>

#include "kernel/divisor.h"
#include "kernel/sparse_array.h"
#include "traces/address_ranges.h"
#include "workloads/paging.h"

namespace secnvm {

class PageTable {
 public:
  struct Translation {
    Address address;
    Page page;
  };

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
  Translation translate(uint64_t address) {
    const uint64_t number = address / page_bytes_;
    Recent& recent = recent_[number % recent_.size()];
    if (recent.number != number) recent = {number, look_up(number)};
    return {recent.start.address + address % page_bytes_, recent.start.page};
  }

  void serialize(Archive& archive) {
    archive(persistent_, frames_, taken_, spares_tried_, recent_);
  }

 private:
  struct Recent {
    uint64_t number = UINT64_MAX;
    Translation start;
  };

  // Of the first byte of the page with this number.
  Translation look_up(uint64_t number);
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
  // By page number: the address of its frame, plus one, or plus two within a DAX mapping's page.
  SparseArray<uint64_t> frames_;
  // By frame number: one if a page has it.
  SparseArray<uint8_t> taken_;
  uint64_t spares_tried_ = 0;
  // By a page number's lowest bits. They only save a search, since a page keeps its frame.
  std::array<Recent, 128> recent_;
};

}  // namespace secnvm
