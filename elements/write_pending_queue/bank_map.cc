#include "write_pending_queue/bank_map.h"

#include "kernel/random.h"
#include "write_pending_queue/declarations.h"

namespace secnvm::wpq {

BankMap::BankMap(const Settings& settings, const Layout& layout) : layout_(layout) {
  const std::string placement = counter_placement(settings);
  if (placement == "page-bank") counters_ = CounterPlacement::page_bank;
  if (placement == "other-bank") counters_ = CounterPlacement::other_bank;
}

void BankMap::set_geometry(const BankGeometry& geometry) {
  geometry_ = geometry;
  banks_ = geometry.banks;
  blocks_per_row_ = geometry.blocks_per_row;
}

// A counter block that moves keeps its row, which no data shares in any bank.
BankRow BankMap::place_of(BlockNumber block) const {
  BankRow place = decode(block);
  if (counters_ == CounterPlacement::region || layout_.kind_of(block) != BlockKind::counter) {
    return place;
  }
  // A page may span several banks, and its first block may lie in the same one for all pages.
  const uint64_t page = layout_.position_of(block).index;
  place.bank = decode(layout_.data_block(page, Random::mix(page) % layout_.blocks_per_page())).bank;
  if (counters_ == CounterPlacement::other_bank) place.bank = (place.bank + banks_ / 2) % banks_;
  return place;
}

BankRow BankMap::decode(BlockNumber block) const {
  const uint64_t row = block.value / blocks_per_row_ / banks_;
  const uint64_t turn = geometry_.interleaves_blocks ? block.value : block.value / blocks_per_row_;
  const uint64_t first = geometry_.hashed ? Random::mix(row) % banks_ : 0;
  return {(turn + first) % banks_, row};
}

}  // namespace secnvm::wpq
