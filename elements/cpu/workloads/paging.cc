#include "workloads/paging.h"

#include <algorithm>

#include "kernel/machine.h"
#include "kernel/text.h"

namespace secnvm {
namespace {

// The most cores that a paper's machine has. More would make every lane shorter.
constexpr uint64_t least_lanes = 8;

}  // namespace

PageSize::PageSize(Section& section)
    : Size(section, "page_size", "auto", "0B", "1GiB",
           "The pages in which the seed scatters workloads and virtual traces over the NVM. With "
           "auto, 2MiB for persistent data and 4KiB for the rest. With 0B they lie together.") {}

std::optional<uint64_t> PageSize::operator()(const Settings& settings) const {
  if (lower_case(trimmed(text(settings))) == "auto") return std::nullopt;
  if (!parse_quantity(text(settings), Dimension::size)) {
    refuse(settings, "expected a size such as 4KiB; the allowed range is " + allowed());
  }
  const uint64_t bytes = value(settings);
  if (bytes != 0 && (bytes < smallest_page_bytes || (bytes & (bytes - 1)) != 0)) {
    refuse(settings, "must be a power of two; the allowed range is " + allowed());
  }
  return bytes;
}

std::string PageSize::canonical(const Settings& settings) const {
  const std::optional<uint64_t> bytes = (*this)(settings);
  return bytes ? format_quantity(*bytes, Dimension::size) : "auto";
}

Paging::Paging(const Settings& settings, Zone zone, uint64_t piece_bytes, uint64_t core,
               uint64_t cores)
    : base_(zone.base),
      zone_bytes_(zone.bytes / zone.page_bytes * zone.page_bytes),
      page_bytes_(zone.page_bytes),
      piece_bytes_(piece_bytes),
      core_(core),
      cores_(cores),
      // The deal goes on from the zone below, so that no core comes up short in both.
      turn_((core + cores - zone.base.value / piece_bytes % cores) % cores),
      lane_bytes_(zone_bytes_ / page_bytes_ / std::max(cores, least_lanes) * page_bytes_),
      bytes_((zone_bytes_ / piece_bytes + cores - 1 - turn_) / cores * piece_bytes),
      // Unrelated to the numbers that a workload draws from the same seed.
      frames_(Permutation(zone_bytes_ / page_bytes_, Random(~seed(settings), zone.base.value))) {}

bool Paging::contains(Address address) const {
  if (address < base_ || !(address < base_ + zone_bytes_)) return false;
  if (!frames_) return true;
  const uint64_t offset = address.value - base_.value;
  const uint64_t place =
      frames_->backward(offset / page_bytes_) * page_bytes_ + offset % page_bytes_;
  if (place < cores_ * lane_bytes_) return place / lane_bytes_ == core_;
  return place / piece_bytes_ % cores_ == turn_;
}

}  // namespace secnvm
