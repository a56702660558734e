// Gives virtual pages frames in the order first touched, from the shares of one or more cores.
#pragma once

#include <vector>

#include "kernel/divisor.h"
#include "kernel/sparse_array.h"
#include "workloads/paging.h"

namespace secnvm {

class PageTable {
 public:
  // A core's part of the NVM, in whole pages.
  struct Share {
    uint64_t base = 0;
    uint64_t bytes = 0;
    Paging paging;
  };

  PageTable(uint64_t page_bytes, const Share& share) : page_bytes_(page_bytes), shares_{share} {}

  // They are used once the earlier ones are full.
  void add_shares_of(const PageTable& other) {
    shares_.insert(shares_.end(), other.shares_.begin(), other.shares_.end());
  }
  // Throws BadRecord if there is no frame left.
  Address translate(uint64_t address);

  void serialize(Archive& archive) { archive(frames_, pages_); }

 private:
  [[nodiscard]] uint64_t next_frame() const;

  Divisor page_bytes_;
  std::vector<Share> shares_;
  // By page number: the address of its frame, plus one.
  SparseArray<uint64_t> frames_;
  uint64_t pages_ = 0;
};

}  // namespace secnvm
