#include "tree_updater/pub_client.h"

#include "tree_updater/store_bench.h"

namespace secnvm::test {
namespace {

TEST(PubClient, EachUpdateUsesUpRoomForOne) {
  StoreBench bench(thoth);
  tree_updater::PubClient client(bench.scheme, bench.store);
  client.add_room(2);
  for (int update = 0; update < 2; ++update) {
    EXPECT_TRUE(client.has_room());
    client.update_for({5}, bench.blank(), mac_in(bench.blank(), 0), {});
  }
  EXPECT_FALSE(client.has_room());
}

TEST(PubClient, TellsHowTheCopyOnChipStandsTowardsAnUpdate) {
  StoreBench bench(thoth);
  const tree_updater::PubClient client(bench.scheme, bench.store);
  const auto state = [&](uint64_t data, uint8_t minor) {
    const CopyState copy = client.answer({{{data}, 0, minor, {}}}).states.at(0).counter;
    return std::array{copy.cached, copy.block_dirty, copy.slot_dirty, copy.same_value};
  };
  EXPECT_EQ(state(5, 1), (std::array{false, false, false, false}));

  bench.sealed_write({5});
  EXPECT_EQ(state(5, 1), (std::array{true, true, true, true}));
  EXPECT_EQ(state(5, 0), (std::array{true, true, true, false}));
  EXPECT_EQ(state(6, 0), (std::array{true, true, false, true}));
}

}  // namespace
}  // namespace secnvm::test
