#include "kernel/observer.h"

#include "kernel/text.h"

namespace secnvm {

std::string Slices::word(Address address) { return hexadecimal(address.value); }

std::string Slices::word(const std::vector<BlockWrite>& writes) {
  std::string kinds;
  uint64_t seen = 0;
  for (const BlockWrite& write : writes) {
    const uint64_t bit = uint64_t{1} << static_cast<unsigned>(write.kind);
    if ((seen & bit) == 0) kinds += (seen == 0 ? "" : " ") + name_of(write.kind);
    seen |= bit;
  }
  return kinds;
}

}  // namespace secnvm
