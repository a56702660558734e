#include "audit/attack.h"

#include <algorithm>

namespace secnvm {
Attack Attack::named(const std::string& kind, const std::string& target) {
  const auto* kind_name = std::find(kind_names.begin(), kind_names.end(), kind);
  const auto found = std::find_if(block_kinds().begin(), block_kinds().end(),
                                  [&](const auto& each) { return each.second.name == target; });
  ensure(kind_name != kind_names.end() && found != block_kinds().end(), "an attack has names");
  return {static_cast<Kind>(kind_name - kind_names.begin()), found->first};
}

std::vector<BlockKind> Attack::targets(const Scheme& scheme) {
  std::vector<BlockKind> kinds;
  for (const Region& region : scheme.layout.regions()) kinds.push_back(region.kind);
  kinds.push_back(BlockKind::shadow);
  return kinds;
}

bool Attack::is_possible(const Scheme& scheme) const {
  if (kind >= Kind::roll_forward && target != BlockKind::counter) return false;
  if (kind == Kind::replay_tuple && target != BlockKind::counter && target != BlockKind::tree)
    return false;
  switch (target) {
    case BlockKind::counter:
      return scheme.counters != nullptr;
    case BlockKind::mac:
      return scheme.mac != nullptr;
    case BlockKind::tree:
      return scheme.tree && scheme.layout.levels() > 1;
    case BlockKind::pub:
      return scheme.has_pub();
    case BlockKind::shadow:
      return scheme.recovery_aid != nullptr;
    default:
      return true;
  }
}

}  // namespace secnvm
