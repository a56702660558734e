#include "kernel/block_kind.h"

#include <stdexcept>
#include <vector>

namespace secnvm {
namespace {

// Filled while the library and its plug-ins load, and constant from then on.
struct DeclaredKinds {
  std::map<BlockKind, BlockKindNames> names = {
      {BlockKind::data, {"data", "Data blocks"}},
      {BlockKind::counter, {"counter", "Counter blocks"}},
      {BlockKind::mac, {"mac", "MAC blocks"}},
      {BlockKind::tree, {"tree", "Tree nodes"}},
      {BlockKind::pub, {"pub", "PUB blocks"}},
      {BlockKind::shadow, {"shadow", "Shadow-table blocks"}}};
  std::vector<std::function<void(BlockKind)>> actions;
};

DeclaredKinds& declared_kinds() {
  static DeclaredKinds kinds;
  return kinds;
}

}  // namespace

BlockKind declare_block_kind(uint8_t number, BlockKindNames names) {
  const BlockKind kind{number};
  if (number >= max_block_kinds || !declared_kinds().names.emplace(kind, std::move(names)).second) {
    throw std::logic_error("the kind of block " + std::to_string(number) + " is taken or too high");
  }
  for (const auto& action : declared_kinds().actions) action(kind);
  return kind;
}

const std::map<BlockKind, BlockKindNames>& block_kinds() { return declared_kinds().names; }

void for_every_block_kind(std::function<void(BlockKind)> action) {
  for (const auto& [kind, names] : block_kinds()) action(kind);
  declared_kinds().actions.push_back(std::move(action));
}

}  // namespace secnvm
