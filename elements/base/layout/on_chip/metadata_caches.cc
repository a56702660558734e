#include "layout/on_chip/metadata_caches.h"

namespace secnvm {
namespace {

class CacheParameters {
 public:
  CacheParameters(const std::string& name, const std::string& what, const std::string& size,
                  const std::string& ways)
      : size_(on_chip_section, name + ".size", size, "64B", "1GiB", "Size of the " + what + "."),
        ways_(on_chip_section, name + ".ways", ways, "1", "1024",
              "Ways of the " + what + ". One with fewer blocks is fully associative.") {}

  [[nodiscard]] CacheShape shape(const Settings& settings) const {
    const uint64_t line = AddressMap(settings).block_bytes();
    const uint64_t size = size_(settings);
    const uint64_t ways = std::clamp<uint64_t>(size / line, 1, ways_(settings));
    if (size % (line * ways) != 0) {
      size_.refuse(settings, "must be a multiple of " +
                                 format_quantity(line * ways, Dimension::size) +
                                 ", a block in each way");
    }
    return {size / line / ways, ways};
  }

 private:
  Size size_;
  Count ways_;
};

const CacheParameters counter_cache{"counter_cache", "counter cache", "64KiB", "4"};
const CacheParameters mac_cache{"mac_cache", "MAC cache", "128KiB", "8"};
const CacheParameters tree_cache{"tree_cache", "tree cache", "256KiB", "8"};
const CacheParameters unified_cache{"metadata_cache", "unified metadata cache", "512KiB", "8"};

}  // namespace

CacheShape metadata_cache_shape(const Settings& settings, BlockKind kind) {
  if (unified_metadata_cache(settings)) return unified_cache.shape(settings);
  if (kind == BlockKind::counter) return counter_cache.shape(settings);
  return kind == BlockKind::mac ? mac_cache.shape(settings) : tree_cache.shape(settings);
}

}  // namespace secnvm
