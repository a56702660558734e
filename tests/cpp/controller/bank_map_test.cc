// Where blocks lie in a device of 16 banks whose rows have 4 blocks.
#include "write_pending_queue/bank_map.h"

#include <set>

#include "controller/pencil.h"
#include "policies/scheme.h"

namespace secnvm::test {
namespace {

using Place = std::pair<size_t, uint64_t>;

class BankMapTest : public testing::Test {
 protected:
  [[nodiscard]] Place place(BlockNumber block, const BankGeometry& geometry,
                            const char* counters = "region") const {
    wpq::BankMap map(scheme_.layout);
    map.set_geometry(with("counters.placement", counters), geometry);
    const BankRow found = map.place_of(block);
    return {found.bank, found.row};
  }

  const Scheme scheme_{encrypted};
};

TEST_F(BankMapTest, NeighboursShareARowOrLieInNeighbouringBanks) {
  // 203 = 3 × 64 + 2 × 4 + 3, and also 3 × 64 + 11.
  EXPECT_EQ(place({203}, {16, 4, 4, false}), Place(2, 3));
  EXPECT_EQ(place({203}, {16, 4, 1, false}), Place(11, 3));
  // With runs of two rows, 203 = 128 + 9 × 8 + 3: the first row of the bank's second run.
  EXPECT_EQ(place({203}, {16, 4, 8, false}), Place(9, 2));
}

TEST_F(BankMapTest, EveryMappingFillsEachRowExactly) {
  for (const uint64_t run : {1, 4, 8}) {
    for (const bool hashed : {false, true}) {
      std::map<Place, int> blocks;
      for (uint64_t block = 0; block < 640; ++block) {
        ++blocks[place({block}, {16, 4, run, hashed})];
      }
      EXPECT_EQ(blocks.size(), 160U);
      for (const auto& [row, count] : blocks) EXPECT_EQ(count, 4);
    }
  }
}

TEST_F(BankMapTest, HashingSpreadsAStrideThatWouldStayInOneBank) {
  const auto banks_used = [&](bool hashed) {
    std::set<size_t> banks;
    for (uint64_t i = 0; i < 200; ++i) banks.insert(place({i * 64}, {16, 4, 4, hashed}).first);
    return banks.size();
  };
  EXPECT_EQ(banks_used(false), 1U);
  EXPECT_EQ(banks_used(true), 16U);
}

TEST_F(BankMapTest, ACounterBlockLiesInItsPagesBankOrOppositeIt) {
  // A row holds a whole page here, so page N lies in bank N.
  const BankGeometry geometry{16, page, page, false};
  for (uint64_t number = 0; number < 16; ++number) {
    const BlockNumber counters = scheme_.layout.counter_of({number * page}).block;
    EXPECT_EQ(place(counters, geometry, "page-bank").first, number);
    EXPECT_EQ(place(counters, geometry, "other-bank").first, (number + 8) % 16);
    // In their own region, these 16 counter blocks share a row.
    EXPECT_EQ(place(counters, geometry), place(scheme_.layout.counter_of({0}).block, geometry));
    EXPECT_EQ(place({number * page}, geometry, "other-bank"), Place(number, 0));
  }
}

TEST(CounterPlacement, ACounterInItsPagesBankIsWrittenAfterTheData) {
  const Settings machine = secpm_no_cwr + no_coalescing + with("nvm.row_size", "16KiB");
  const auto wait_of_a_read = [&](const char* placement) {
    // It comes when the data is in the array, 523 ns after its commit.
    const Script before = {write(0), wait(), pause(600)};
    return run(machine + with("counters.placement", placement), before + Script{read(1)});
  };
  EXPECT_NEAR(nanoseconds(wait_of_a_read("other-bank"), "nvm.read_wait_ps"), 0, link_slack_ns);
  EXPECT_NEAR(nanoseconds(wait_of_a_read("page-bank"), "nvm.read_wait_ps"), 2 * 523 - 600,
              link_slack_ns);
}

}  // namespace
}  // namespace secnvm::test
