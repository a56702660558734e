// Where an operating system with fragmented memory would put one core's pages (RMCC §III).
//
// For one capacity and page size, a frame depends only on the seed, the core and the virtual page.
// Persistent heaps fall back to small pages, as fsdax does, when they do not fit in whole huge
// ones. A heap starts at a random counter block of its first page, or huge pages would put every
// core's log in the same channel and cache set.
#pragma once

#include <optional>

#include "kernel/divisor.h"
#include "workloads/permutation.h"
#include "workloads/workload.h"

namespace secnvm {

// Linux's on x86-64. docs/architecture.md has the sources.
inline constexpr uint64_t smallest_page_bytes = 4096;
inline constexpr uint64_t dax_page_bytes = uint64_t{2} << 20;

// How a program came by its memory: from malloc, or by mapping a file on persistent memory.
enum class Mapping : uint8_t { anonymous, dax };

// `auto`, zero, or a power of two that is at least the smallest page.
class PageSize : public Size {
 public:
  explicit PageSize(Section& section);

  // Nothing for `auto`.
  std::optional<uint64_t> operator()(const Settings& settings) const;
  [[nodiscard]] std::string allowed() const override { return "4KiB to 1GiB, 0B, or auto"; }
  [[nodiscard]] std::string canonical(const Settings& settings) const override;
};

inline const PageSize page_size{workload_section};

// One core's share of a zone of the NVM.
//
// The seed shuffles the zone's frames, in the same way for every core. Each core takes a run of the
// shuffled frames, its lane, whose place and length are the same for any number of cores up to
// eight. The frames that are left are dealt out in turn, and follow the lane in the share.
class Paging {
 public:
  struct Zone {
    Address base;
    uint64_t bytes = 0;
    uint64_t page_bytes = smallest_page_bytes;
  };

  // All of these bytes, in order. It has no lane.
  Paging(Address base, uint64_t bytes) : base_(base), zone_bytes_(bytes), bytes_(bytes) {}
  // The frames outside the lanes are dealt out in pieces of `piece_bytes`, which divides a page.
  Paging(const Settings& settings, Zone zone, uint64_t piece_bytes, uint64_t core, uint64_t cores);

  [[nodiscard]] uint64_t bytes() const { return bytes_; }
  [[nodiscard]] uint64_t lane_bytes() const { return lane_bytes_; }
  [[nodiscard]] uint64_t page_bytes() const { return page_bytes_; }

  // The offset counts from the start of the share.
  [[nodiscard]] Address address(uint64_t offset) const {
    if (!frames_) return base_ + offset;
    const uint64_t place =
        offset < lane_bytes_
            ? core_ * lane_bytes_ + offset
            : (offset / piece_bytes_ * cores_ + turn_) * piece_bytes_ + offset % piece_bytes_;
    return base_ + (frames_->forward(place / page_bytes_) * page_bytes_ + place % page_bytes_);
  }
  [[nodiscard]] bool contains(Address address) const;

 private:
  Address base_;
  uint64_t zone_bytes_;
  Divisor page_bytes_ = smallest_page_bytes;
  Divisor piece_bytes_ = smallest_page_bytes;
  uint64_t core_ = 0;
  uint64_t cores_ = 1;
  uint64_t turn_ = 0;  // Which of every `cores_` pieces is this core's.
  uint64_t lane_bytes_ = 0;
  uint64_t bytes_;
  std::optional<Permutation> frames_;
};

}  // namespace secnvm
