#include "policies/reach/reach.h"

#include "policies/scheme.h"

namespace secnvm {

std::unique_ptr<TreeProtocol> Reach::protocol(const Settings& settings,
                                              const Scheme& scheme) const {
  if (takes_shortcut()) return make_shortcut(settings, scheme);
  if (!scheme.can_rebuild_tree()) return make_write_counting(settings, scheme);
  return std::make_unique<TreeProtocol>(scheme);
}

void require_digests(const Settings& settings, const Scheme& scheme) {
  if (!scheme.can_rebuild_tree()) reach_axis.refuse(settings, "this tree's nodes hold no digests");
}

}  // namespace secnvm
