// A hash takes 10 ns, and an eager update of four levels takes four.
#include "tree_updater/seal_queue.h"

#include "tree_updater/store_bench.h"

namespace secnvm::test {
namespace {

using tree_updater::Job;

class SealQueueOf : public testing::Test {
 protected:
  void add_write(Ticket ticket, uint64_t data, unsigned blocks_missing = 0) {
    Job& job = jobs_[ticket];
    job.block = {data};
    job.persist.emplace();
    job.node_updates = 4;
    job.blocks_missing = blocks_missing;
    queue_.add_write(ticket);
  }
  std::optional<Ticket> due_at(uint64_t nanoseconds, bool pub_has_room = true) {
    bench_.unit.clock = Time{nanoseconds * 1000};
    return queue_.take_due(pub_has_room);
  }

  StoreBench bench_{triad};
  tree_updater::Jobs jobs_;
  tree_updater::SealQueue queue_{Outlet(bench_.unit), bench_.settings, bench_.scheme, jobs_};
};

TEST_F(SealQueueOf, SerialUpdatesAreDueOneAfterAnother) {
  add_write(1, 0);
  add_write(2, 1000);
  EXPECT_EQ(due_at(39), std::nullopt);
  EXPECT_EQ(due_at(40), 1U);
  EXPECT_EQ(due_at(79), std::nullopt);
  EXPECT_EQ(due_at(80), 2U);
}

TEST_F(SealQueueOf, AWriteThatLacksABlockHoldsUpOnlyItsOwnPage) {
  add_write(1, 0, 1);
  add_write(2, 1);
  add_write(3, 1000);
  EXPECT_EQ(due_at(1000), 3U);
  EXPECT_EQ(due_at(1000), std::nullopt);
  jobs_.at(1).blocks_missing = 0;
  queue_.schedule_ready_writes();
  EXPECT_EQ(due_at(2000), 1U);
  EXPECT_EQ(due_at(2000), 2U);
}

TEST_F(SealQueueOf, AWriteWaitsForRoomInThePub) {
  add_write(1, 0);
  EXPECT_EQ(due_at(40, false), std::nullopt);
  EXPECT_EQ(due_at(50), 1U);
}

TEST_F(SealQueueOf, ARewriteWaitsForOlderJobsAndNotForYoungerOnes) {
  add_write(1, 0);
  jobs_[2].kind = Job::Kind::rewrite;
  jobs_[2].block = bench_.at(2, 0);
  queue_.add_rewrite(2);
  add_write(3, 1000, 1);
  bench_.unit.timers.clear();
  EXPECT_EQ(due_at(0), std::nullopt);
  EXPECT_TRUE(bench_.unit.timers.empty());

  EXPECT_EQ(due_at(40), 1U);
  jobs_.at(1).sealed = true;
  EXPECT_EQ(due_at(40), std::nullopt);
  ASSERT_EQ(bench_.unit.timers.size(), 1U);
  EXPECT_EQ(bench_.unit.timers[0].first.subject, 2U);
}

}  // namespace
}  // namespace secnvm::test
