// A set of keys in one flat table, since a filled map has millions and allocating each is slow.
#pragma once

#include "kernel/huge_pages.h"
#include "kernel/types.h"

namespace secnvm {

class KeySet {
 public:
  // It grows past `expected` keys as it must.
  explicit KeySet(size_t expected = 0);

  // False if the key was there.
  bool insert(uint64_t key);
  // The key is there.
  void erase(uint64_t key);

 private:
  static constexpr uint64_t vacant = UINT64_MAX;

  [[nodiscard]] size_t home_of(uint64_t key) const { return scattered(key) >> shift_; }
  [[nodiscard]] size_t wrapped(size_t place) const { return place & (table_.size() - 1); }
  // Where the key is, or would go.
  [[nodiscard]] size_t place_of(uint64_t key) const;

  unsigned shift_ = 64 - 1;
  size_t size_ = 0;
  LargeVector<uint64_t> table_;  // at most half full
};

}  // namespace secnvm
