// Who goes first: capped FR-FCFS, the draining of writes, and the address mapping.
#include <set>

#include "ddr4/data_sheet.h"

namespace secnvm::test::sheet {
namespace {

// How many of the answers come before that of one access.
int64_t served_before(const Times& times, size_t access) {
  return std::count_if(times.begin(), times.end(), [&](Clocks at) { return at < times[access]; });
}

// Reads of two bank groups in turn, which leave the bus no gap.
std::vector<Access> flood_after(std::vector<Access> accesses, uint64_t reads) {
  for (uint64_t i = 0; i < reads; ++i) accesses.push_back(load(i % 2 * group + i / 2 % 128));
  return accesses;
}

TEST(Ddr4Scheduling, FourRowHitsMayOvertakeAConflict) {
  std::vector<Access> accesses = {load(0), load(row)};
  accesses.insert(accesses.end(), 10, load(column));
  EXPECT_EQ(served_before(answers(accesses), 1), 1 + 4);
  EXPECT_EQ(served_before(answers(accesses, with("ddr4.row_hit_cap", 0)), 1), 1);
  EXPECT_EQ(served_before(answers(accesses, with("ddr4.row_hit_cap", 99)), 1), 1 + 10);
}

TEST(Ddr4Scheduling, AReadBeyondTheQueueIsNotSeen) {
  EXPECT_EQ(answers({load(0), load(rank)}, with("ddr4.read_queue", 1)),
            (Times{miss, rcd + 1 + miss}));
}

TEST(Ddr4Scheduling, AFloodOfReadsStarvesNeitherAWriteNorAnotherRank) {
  const Settings at_once = with("ddr4.drain_batch", 1);
  for (const Access other : {store(2 * group), load(rank)}) {
    const std::vector<Access> accesses = flood_after({load(0), load(group), other}, 200);
    EXPECT_EQ(served_before(answers(accesses, at_once), 2), 2 + 64);
    EXPECT_EQ(served_before(answers(accesses, at_once + with("ddr4.bus_cap", 999)), 2), 2 + 200);
  }
}

TEST(Ddr4Draining, AWriteIsHeldUntilNoReadWaits) {
  const Played played = play(plain, {load(0), store(rank)});
  EXPECT_EQ(played.times_of(Command::Kind::activate), (Times{0, rcd + 1}));
}

TEST(Ddr4Draining, ABatchOrAFullQueueDrainsThoughReadsWait) {
  for (const char* key : {"ddr4.drain_batch", "ddr4.write_queue"}) {
    const Played played = play(plain + with(key, 2), {load(0), store(rank), store(2 * rank, 5)});
    EXPECT_EQ(played.times_of(Command::Kind::activate), (Times{0, 5, 6})) << key;
    EXPECT_EQ(played["ddr4.write_drains"], 1U);
  }
}

TEST(Ddr4Draining, AReadCutsInBetweenWritesOnlyInTheOrderOfCommands) {
  const std::vector<Access> accesses = {store(0), store(group), load(rank)};
  constexpr Clocks first = cwl + burst;
  EXPECT_EQ(with_open_rows({0, group, rank}, accesses),
            (Times{first, first + burst, ccd_s + 1 + cl + burst}));
  EXPECT_EQ(with_open_rows({0, group, rank}, accesses, with("ddr4.bus_order", "command")),
            (Times{first, 1 + cl + burst + rank_switch + burst, 1 + cl + burst}));
}

TEST(Ddr4Draining, ReadsWaitUntilTheBanksHaveTakenTheBatch) {
  const Played played =
      play(plain + with("ddr4.bank_queue", 1), {store(0), store(column), load(rank)});
  EXPECT_EQ(played.times_of(Command::Kind::activate), (Times{0, rcd + 1}));
}

TEST(Ddr4Draining, AWriteWhoseBatchNeverComesTimesOut) {
  EXPECT_EQ(answers({store(0)}, with("ddr4.idle_drain_batch", 2)),
            Times{write_timeout + rcd + cwl + burst});
}

TEST(Ddr4Mapping, XorLetsAStreamFillTheBus) {
  std::vector<Access> stream;
  for (uint64_t block = 0; block < 100; ++block) stream.push_back(load(block));
  EXPECT_EQ(answers(stream).back(), miss + 99 * ccd_l);
  EXPECT_EQ(answers(stream, with("ddr4.mapping", "xor")).back(), miss + 99 * ccd_s);
}

TEST(Ddr4Mapping, XorSpreadsALargeStrideOverEveryBank) {
  const nvm::ddr4::Geometry geometry(with("block_bytes", 64));
  for (const uint64_t stride : {row, 8 * row, 1024 * row}) {
    std::set<size_t> banks;
    for (uint64_t i = 0; i < 128; ++i) banks.insert(geometry.locate({i * stride}).bank);
    EXPECT_EQ(banks.size(), 128U) << stride;
  }
}

TEST(Ddr4Mapping, EveryRowHoldsARowsWorthOfBlocks) {
  for (const uint64_t blocks_per_row : {1, 4}) {
    const nvm::ddr4::Geometry geometry(with("block_bytes", 256) +
                                       with("ddr4.row_size", 256 * blocks_per_row));
    std::map<std::pair<size_t, uint64_t>, uint64_t> filled;
    for (uint64_t block = 0; block < blocks_per_row * 128 * 20; ++block) {
      const BankRow location = geometry.locate({block});
      ++filled[{location.bank, location.row}];
    }
    for (const auto& [place, blocks] : filled) ASSERT_EQ(blocks, blocks_per_row);
  }
}

}  // namespace
}  // namespace secnvm::test::sheet
