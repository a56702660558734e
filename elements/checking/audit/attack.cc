#include "audit/attack.h"

#include <algorithm>

namespace secnvm {
namespace {

template <class Names>
size_t index_among(const Names& names, const std::string& name) {
  const auto found = std::find(names.begin(), names.end(), name);
  ensure(found != names.end(), "an attack's names have been checked");
  return found - names.begin();
}

}  // namespace

Attack Attack::named(const std::string& kind, const std::string& target) {
  return {static_cast<Kind>(index_among(kind_names, kind)),
          static_cast<BlockKind>(index_among(block_kind_names, target))};
}

bool Attack::is_possible(const Scheme& scheme) const {
  if (kind >= Kind::roll_forward && target != BlockKind::counter) return false;
  if (kind == Kind::replay_tuple && target != BlockKind::counter && target != BlockKind::tree)
    return false;
  switch (target) {
    case BlockKind::data:
      break;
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
  }
  return true;
}

}  // namespace secnvm
