// Counts what a trace holds, and the memory that it touches.
#pragma once

#include <bitset>
#include <vector>

#include "kernel/sparse_array.h"
#include "traces/address_ranges.h"
#include "traces/memory_requests.h"

namespace secnvm {

class TraceSummary final : public TraceSink {
 public:
  struct Counts {
    uint64_t instructions = 0;
    uint64_t loads = 0;
    uint64_t stores = 0;
    uint64_t stores_with_data = 0;
    uint64_t flushes = 0;
    uint64_t fences = 0;
  };

  void instructions(uint32_t count) override { counts_.instructions += count; }
  void load(uint64_t address, uint32_t size) override {
    ++counts_.loads;
    touch(address, size);
  }
  void store(uint64_t address, uint32_t size, const uint8_t* data) override {
    ++counts_.stores;
    if (data != nullptr) ++counts_.stores_with_data;
    touch(address, size);
  }
  void flush(uint64_t /*address*/) override { ++counts_.flushes; }
  void fence() override { ++counts_.fences; }
  void mark(RangeKind kind, uint64_t first, uint64_t end) override {
    (kind == RangeKind::stack ? stack_ : persistent_).add(first, end);
  }

  [[nodiscard]] const Counts& counts() const { return counts_; }
  [[nodiscard]] bool empty() const {
    return counts_.instructions == 0 && pages_.empty() && counts_.flushes + counts_.fences == 0;
  }
  // The 64-byte lines and the 4 KiB pages that loads and stores touch.
  [[nodiscard]] uint64_t footprint_bytes() const {
    uint64_t lines = 0;
    for (const auto& touched : pages_) lines += touched.count();
    return lines * traced_line_bytes;
  }
  [[nodiscard]] uint64_t pages() const { return pages_.size(); }
  [[nodiscard]] uint64_t marked_bytes(RangeKind kind) const {
    return (kind == RangeKind::stack ? stack_ : persistent_).bytes();
  }

 private:
  static constexpr size_t lines_per_page = 64;

  void touch(uint64_t address, uint32_t size) {
    const uint64_t first = address / traced_line_bytes;
    const uint64_t last = first + (address % traced_line_bytes + size - 1) / traced_line_bytes;
    for (uint64_t line = first; line <= last; ++line) {
      const uint32_t slot = slots_.find_or_add({line / lines_per_page});
      if (slot == pages_.size()) pages_.emplace_back();
      pages_[slot][line % lines_per_page] = true;
    }
  }

  Counts counts_;
  BlockIndex slots_;  // By the number of a page.
  std::vector<std::bitset<lines_per_page>> pages_;
  AddressRanges persistent_;
  AddressRanges stack_;
};

}  // namespace secnvm
