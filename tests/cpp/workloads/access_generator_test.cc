#include <set>

#include "workloads/replay.h"

namespace secnvm::workload_test {
namespace {

TEST(StreamWorkload, WalksTheHeapAndStartsAgain) {
  const Settings settings = contiguous(
      run_of("stream", 600, {{"workload.footprint", "4KiB"}, {"workload.store_share", "0%"}}));
  const std::vector<Operation> loads = operations_of(batches_of(settings), Kind::load);
  ASSERT_EQ(loads.size(), 600U);
  for (size_t i = 0; i < loads.size(); ++i) ASSERT_EQ(loads[i].address.value, i % 512 * 8);
}

TEST(RandomWorkload, FlushesAndFencesEachStoreByDefault) {
  const std::vector<Batch> batches = batches_of(run_of("random", 100));
  const std::vector<Operation> stores = operations_of(batches, Kind::store);
  const std::vector<Operation> flushes = operations_of(batches, Kind::flush);
  ASSERT_FALSE(stores.empty());
  ASSERT_EQ(flushes.size(), stores.size());
  for (size_t i = 0; i < stores.size(); ++i) EXPECT_EQ(flushes[i].address, stores[i].address);
  EXPECT_EQ(operations_of(batches, Kind::fence).size(), stores.size());
}

// The stores are binomial: 3000 on average, with a standard deviation of 45.
TEST(RandomWorkload, GivesUnflushedAccessesOverTheWholeFootprint) {
  const std::vector<Batch> batches = batches_of(run_of("random", 9000,
                                                       {{"workload.footprint", "256MiB"},
                                                        {"workload.store_share", "33.3333%"},
                                                        {"workload.flush", "false"},
                                                        {"page_size", "0B"}}));
  const std::vector<Operation> stores = operations_of(batches, Kind::store);
  EXPECT_NEAR(static_cast<double>(stores.size()), 3000, 180);
  EXPECT_EQ(stores.size() + operations_of(batches, Kind::load).size(), 9000U);
  EXPECT_TRUE(operations_of(batches, Kind::flush).empty());

  uint64_t instructions = 0;
  for (const Operation& compute : operations_of(batches, Kind::compute))
    instructions += compute.size;
  EXPECT_EQ(instructions, 90000U);

  std::set<uint64_t> sixteenths;
  for (const Operation& store : stores) sixteenths.insert(store.address.value >> 24);
  EXPECT_EQ(sixteenths.size(), 16U);
  EXPECT_EQ(*sixteenths.rbegin(), 15U);
}

TEST(RandomWorkload, NoBatchCrossesTheEndOfTheWarmUp) {
  const auto source = make_workload(
      run_of("random", 10, {{"workload.warmup", "300"}, {"workload.store_share", "0%"}}), 0, 1);
  for (Batch batch; source->warming_up(); batch = {}) source->next(batch);
  EXPECT_EQ(operations_of(batches_of(*source), Kind::load).size(), 10U);
}

}  // namespace
}  // namespace secnvm::workload_test
