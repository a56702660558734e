#include "nvm/ddr4/chips.h"

#include <algorithm>

namespace secnvm::nvm::ddr4 {
namespace {

void postpone(Time& earliest, Time until) { earliest = std::max(earliest, until); }

}  // namespace

Chips::Chips(const Geometry& geometry, const Timings& timings)
    : geometry_(geometry),
      timings_(timings),
      open_rows_(geometry.banks()),
      banks_(geometry.banks()),
      groups_(geometry.groups()),
      ranks_(geometry.ranks()) {}

Time Chips::earliest(Command::Kind kind, size_t bank) const {
  const Bank& own = banks_[bank];
  const Group& group = groups_[geometry_.group_of(bank)];
  const Rank& rank = ranks_[geometry_.rank_of(bank)];
  Time allowed{};
  switch (kind) {
    case Command::Kind::activate:
      allowed = std::max({own.activate, group.activate, rank.activate, rank.window_ends.front()});
      break;
    case Command::Kind::precharge:
      allowed = own.precharge;
      break;
    case Command::Kind::read:
      allowed = std::max({own.column, group.column, rank.column, group.read, rank.read,
                          earliest_data(geometry_.rank_of(bank), false) - timings_.cl});
      break;
    case Command::Kind::write:
      allowed = std::max({own.column, group.column, rank.column,
                          earliest_data(geometry_.rank_of(bank), true) - timings_.cwl});
      break;
    case Command::Kind::refresh:
      allowed = rank.refresh;
      break;
  }
  return std::max(allowed, command_bus_free_at_);
}

Time Chips::earliest_data(size_t rank, bool is_write) const {
  return last_burst_.end +
         std::max(rank != last_burst_.rank ? timings_.rank_switch : Time{},
                  is_write && last_burst_.is_read ? timings_.read_to_write : Time{});
}

void Chips::execute(const Command& command) {
  const size_t bank = command.location.bank;
  const Time at = command.at;
  Bank& own = banks_[bank];
  Group& group = groups_[geometry_.group_of(bank)];
  Rank& rank = ranks_[geometry_.rank_of(bank)];

  command_bus_free_at_ = at + timings_.clock;
  if (command.moves_data()) {
    group.column = at + timings_.ccd_l;
    rank.column = at + timings_.ccd_s;
  }
  switch (command.kind) {
    case Command::Kind::activate:
      open_rows_[bank] = command.location.row;
      own.column = at + timings_.rcd;
      own.precharge = at + timings_.ras;
      group.activate = at + timings_.rrd_l;
      rank.activate = at + timings_.rrd_s;
      std::rotate(rank.window_ends.begin(), rank.window_ends.begin() + 1, rank.window_ends.end());
      rank.window_ends.back() = at + timings_.faw;
      break;
    case Command::Kind::precharge:
      open_rows_[bank].reset();
      own.activate = rank.refresh = at + timings_.rp;
      break;
    case Command::Kind::read:
      last_burst_ = {at + timings_.cl + timings_.burst, geometry_.rank_of(bank), true};
      postpone(own.precharge, at + timings_.rtp);
      break;
    case Command::Kind::write:
      last_burst_ = {at + timings_.cwl + timings_.burst, geometry_.rank_of(bank), false};
      postpone(own.precharge, last_burst_.end + timings_.wr);
      group.read = last_burst_.end + timings_.wtr_l;
      rank.read = last_burst_.end + timings_.wtr_s;
      break;
    case Command::Kind::refresh:
      rank.refresh = at + timings_.rfc;
      postpone(rank.activate, rank.refresh);
      break;
  }
}

}  // namespace secnvm::nvm::ddr4
