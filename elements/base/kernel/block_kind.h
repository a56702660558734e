// What a block of NVM is used for. Journals and timelines store these numbers.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <string>

namespace secnvm {

enum class BlockKind : uint8_t { data, counter, mac, tree, pub, shadow };
inline constexpr size_t max_block_kinds = 32;

struct BlockKindNames {
  std::string name;    // As in nvm.writes.NAME.
  std::string plural;  // To begin a sentence: "Tree nodes".
};

// One more kind, with a statistic wherever each kind has one. Plug-ins take numbers from 16 up.
BlockKind declare_block_kind(uint8_t number, BlockKindNames names);

const std::map<BlockKind, BlockKindNames>& block_kinds();
inline const std::string& name_of(BlockKind kind) { return block_kinds().at(kind).name; }

// Now for those that there are, and later for each that is declared.
void for_every_block_kind(std::function<void(BlockKind)> action);

}  // namespace secnvm
