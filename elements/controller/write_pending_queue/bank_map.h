// The bank and the row in which a block lies.
#pragma once

#include "kernel/messages/device.h"
#include "layout/layout.h"

namespace secnvm::wpq {

class BankMap {
 public:
  // Until it is given a geometry, every block lies in one row of one bank.
  explicit BankMap(const Layout& layout) : layout_(layout) {}

  void set_geometry(const Settings& settings, const BankGeometry& geometry);
  [[nodiscard]] BankRow place_of(BlockNumber block) const;

  void serialize(Archive& archive) {
    archive(counters_, banks_, blocks_per_row_, blocks_per_run_, hashed_);
  }

 private:
  enum class CounterPlacement : uint8_t { region, page_bank, other_bank };

  [[nodiscard]] BankRow decode(BlockNumber block) const;

  const Layout& layout_;
  CounterPlacement counters_ = CounterPlacement::region;

  Divisor banks_ = 1;
  Divisor blocks_per_row_ = uint64_t{1} << 63U;
  Divisor blocks_per_run_ = 1;
  bool hashed_ = false;
};

}  // namespace secnvm::wpq
