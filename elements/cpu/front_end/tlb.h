// One core's TLB, and the walk of an x86-64 page table that a miss needs.
//
// Both follow from the program alone, so the functional warm-up shares them. A table lies in a
// frame that the seed draws. It is only read, and what it holds is not used, so it needs no frame
// of its own.
//
// A hit takes no time. A walk is up to four dependent loads, or three for a 2 MiB page, and a cache
// of 32 upper entries lets most begin at the last level. Physical addresses, traces taken below the
// caches and heaps under page_size=0B are not translated.
#pragma once

#include <array>

#include "front_end/statistics.h"
#include "kernel/divisor.h"
#include "workloads/page.h"

namespace secnvm {

// A set-associative cache of pages that replaces the least recently used.
class PageCache {
 public:
  PageCache(size_t sets, size_t ways) : sets_(sets), ways_(ways), pages_(sets * ways) {}

  // Whether it was there. Afterwards it is.
  bool use(Page page) {
    Page* set = &pages_[page.number() % sets_ * ways_];
    return *set == page || move_to_front(set, page);
  }
  void serialize(Archive& archive) { archive(pages_); }

 private:
  bool move_to_front(Page* set, Page page) const;

  Divisor sets_;
  size_t ways_;
  std::vector<Page> pages_;
};

class Tlb {
 public:
  // The entries that a walk loads, one after the other.
  struct Walk {
    std::array<Address, 4> entries;
    size_t length = 0;

    [[nodiscard]] const Address* begin() const { return entries.end() - length; }
    [[nodiscard]] const Address* end() const { return entries.end(); }
  };

  Tlb(const Settings& settings, uint64_t core, Statistics& statistics);

  bool hits(Page page) { return !page || is_free_ || pages_.use(page); }
  // After a miss.
  Walk walk(Page page);

  void serialize(Archive& archive) { archive(pages_, upper_entries_); }

 private:
  Statistics& statistics_;
  bool is_free_;
  uint64_t seed_;
  uint64_t capacity_;
  PageCache pages_;
  // The walker's own cache. An entry is known by the stretch of addresses below it.
  PageCache upper_entries_;
};

}  // namespace secnvm
