#include "tree_updater/node_overflows.h"

#include "tree_updater/store_bench.h"

namespace secnvm::test {
namespace {

using Places = std::vector<OverflowPlace>;

TEST(NodeOverflows, AsksForOnePlaceAtATimeAndReturnsOneThatNobodyTook) {
  LoneUnit unit;
  tree_updater::NodeOverflows overflows(Outlet(unit), {});
  overflows.await_place(1);
  overflows.await_place(2);
  EXPECT_EQ(unit.take<OverflowPlace>(), Places{OverflowPlace::wanted});
  EXPECT_EQ(overflows.grant_place(), (std::vector<Ticket>{1, 2}));
  overflows.return_unused_place();
  EXPECT_EQ(unit.take<OverflowPlace>(), Places{OverflowPlace::returned});
}

TEST(NodeOverflows, SignsAWindowOfChildrenAtATimeAndKeepsItsPlaceUntilTheLast) {
  LoneUnit unit;
  tree_updater::NodeOverflows overflows(Outlet(unit), {{"engine.reencryption_window", "2"}});
  overflows.grant_place();
  overflows.start(1, {{10}, {11}, {12}});
  overflows.return_unused_place();
  EXPECT_EQ(overflows.enter_window(1), BlockNumber{10});
  EXPECT_EQ(overflows.enter_window(1), BlockNumber{11});
  EXPECT_EQ(overflows.enter_window(1), std::nullopt);
  overflows.leave_window(1);
  EXPECT_EQ(overflows.enter_window(1), BlockNumber{12});
  for (int left = 2; left > 0; --left) {
    EXPECT_EQ(unit.take<OverflowPlace>(), Places{});
    overflows.leave_window(1);
    EXPECT_EQ(overflows.enter_window(1), std::nullopt);
  }
  EXPECT_EQ(unit.take<OverflowPlace>(), Places{OverflowPlace::returned});
}

}  // namespace
}  // namespace secnvm::test
