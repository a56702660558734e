// The bank and the row in which a block lies.
#pragma once

#include <algorithm>

#include "kernel/messages/device.h"
#include "kernel/random.h"
#include "layout/layout.h"
#include "write_pending_queue/declarations.h"

namespace secnvm::wpq {

class BankMap {
 public:
  // Until it is given a geometry, every block lies in one row of one bank.
  explicit BankMap(const Layout& layout) : layout_(layout) {}

  void set_geometry(const Settings& settings, const BankGeometry& geometry) {
    const std::string placement = counter_placement(settings);
    if (placement == "page-bank") counters_ = CounterPlacement::page_bank;
    if (placement == "other-bank") counters_ = CounterPlacement::other_bank;
    banks_ = geometry.banks;
    blocks_per_row_ = geometry.blocks_per_row;
    blocks_per_run_ = geometry.blocks_per_run;
    hashed_ = geometry.hashed;
  }

  // A counter block that moves keeps its row, which no data shares in any bank.
  [[nodiscard]] BankRow place_of(BlockNumber block) const {
    BankRow place = decode(block);
    if (counters_ == CounterPlacement::region || layout_.kind_of(block) != BlockKind::counter) {
      return place;
    }
    // A page may span several banks, and its first block may lie in the same one for all pages.
    const uint64_t page = layout_.position_of(block).index;
    place.bank =
        decode(layout_.data_block(page, Random::mix(page) % layout_.blocks_per_page())).bank;
    if (counters_ == CounterPlacement::other_bank) place.bank = (place.bank + banks_ / 2) % banks_;
    return place;
  }

  void serialize(Archive& archive) {
    archive(counters_, banks_, blocks_per_row_, blocks_per_run_, hashed_);
  }

 private:
  enum class CounterPlacement : uint8_t { region, page_bank, other_bank };

  [[nodiscard]] BankRow decode(BlockNumber block) const {
    const uint64_t run = block.value / blocks_per_run_;
    const uint64_t round = run / banks_;
    const uint64_t row =
        (round * blocks_per_run_ + block.value % blocks_per_run_) / blocks_per_row_;
    // A stripe is a run or a row of each bank, whichever is longer.
    const uint64_t first = hashed_ ? Random::mix(std::min(round, row)) % banks_ : 0;
    return {(run + first) % banks_, row};
  }

  const Layout& layout_;
  CounterPlacement counters_ = CounterPlacement::region;

  Divisor banks_ = 1;
  Divisor blocks_per_row_ = uint64_t{1} << 63U;
  Divisor blocks_per_run_ = 1;
  bool hashed_ = false;
};

}  // namespace secnvm::wpq
