// What every workload promises, and the keys that they share.
#include <set>

#include "workloads/replay.h"

namespace secnvm::workload_test {
namespace {

std::string refusal(const Settings& settings, uint64_t cores = 1) {
  try {
    make_workload(settings, 0, cores);
  } catch (const InputError& error) {
    return error.what();
  }
  return "";
}

std::vector<std::string> all_workloads() {
  std::vector<std::string> names = structures;
  names.insert(names.end(), {"random", "stream", "pagerank", "bfs", "components", "anneal"});
  return names;
}

class AnyWorkload : public testing::TestWithParam<std::string> {};

TEST_P(AnyWorkload, CarriesOnTheSameAfterARestore) {
  const Settings settings =
      run_of(GetParam(), 150, {{"workload.warmup", "150"}, {"workload.footprint", "32KiB"}});
  const auto original = make_workload(settings, 1, 2);
  for (Batch batch; original->warming_up(); batch = {}) original->next(batch);
  Archive saved;
  original->serialize(saved);
  Archive loaded(saved.take());
  const auto restored = make_workload(settings, 1, 2);
  restored->serialize(loaded);

  EXPECT_FALSE(restored->warming_up());
  const std::vector<uint64_t> rest = flattened(batches_of(*original));
  EXPECT_FALSE(rest.empty());
  EXPECT_TRUE(flattened(batches_of(*restored)) == rest);
}

TEST_P(AnyWorkload, DependsOnTheSeedAndNotOnTheRestOfTheMachine) {
  const auto stream = [](const Settings& extra, uint64_t cores) {
    return flattened(batches_of(run_of(GetParam(), 20, extra), 1, cores));
  };
  EXPECT_TRUE(stream({}, 2) == stream({{"nvm.channels", "4"}}, 8));
  EXPECT_FALSE(stream({}, 2) == stream({{"seed", "2"}}, 2));
}

// A contiguous heap of 20 KiB takes the 32 KiB of two counter blocks.
TEST_P(AnyWorkload, KeepsEachCoreInPagesOfItsOwn) {
  for (const auto& [size, page] : {std::pair{"auto", 4096}, {"0B", 32768}}) {
    const Settings settings =
        run_of(GetParam(), 100,
               {{"workload.footprint", "20KiB"}, {"nvm.capacity", "128KiB"}, {"page_size", size}});
    std::map<uint64_t, uint64_t> owners;
    for (uint64_t core = 0; core < 4; ++core) {
      const std::vector<Batch> batches = batches_of(settings, core, 4);
      for (const Kind kind : {Kind::load, Kind::store, Kind::flush}) {
        const std::vector<Operation> operations = operations_of(batches, kind);
        EXPECT_TRUE(kind == Kind::flush || !operations.empty());
        for (const Operation& operation : operations) {
          ASSERT_LT(operation.address.value, 128U << 10);
          ASSERT_EQ(owners.try_emplace(operation.address.value / page, core).first->second, core);
        }
      }
    }
  }
}

INSTANTIATE_TEST_SUITE_P(Workloads, AnyWorkload, testing::ValuesIn(all_workloads()),
                         name_of_parameter);

TEST(Workload, TheLogsOfContiguousHeapsFallOnDifferentChannels) {
  const Settings settings = {{"nvm.channels", "4"}, {"page_size", "0B"}};
  constexpr uint64_t page_bytes = 16384;
  std::set<uint64_t> channels;
  for (uint64_t core = 0; core < 4; ++core) {
    channels.insert(
        make_crash_checker(settings, core, 4)->heap().address(heap_offset::commit_record).value /
        page_bytes % 4);
  }
  EXPECT_EQ(channels.size(), 4U);
}

TEST(Workload, TheWarmUpFollowsAShortRun) {
  EXPECT_EQ(workload_warmup({}), 5000U);
  EXPECT_EQ(workload_warmup({{"workload.operations", "50"}}), 50U);
  EXPECT_EQ(workload_warmup({{"workload.operations", "50"}, {"workload.warmup", "7000"}}), 7000U);
  EXPECT_EQ(workload_warmup.canonical({{"workload.warmup", " AUTO"}}), "auto");
}

TEST(Workload, TheWarmUpComesOnTopOfTheMeasuredOperations) {
  const auto source = make_workload(run_of("queue", 5, {{"workload.warmup", "3"}}), 0, 1);
  int warm = 0;
  for (Batch batch; source->warming_up() && source->next(batch); batch = {}) ++warm;
  EXPECT_EQ(warm, 3);
  EXPECT_EQ(batches_of(*source).size(), 5U);
}

TEST(Workload, ARefusalNamesTheKeyAndWhatIsAllowed) {
  const auto expect = [](const std::string& message, const std::string& key, const char* allowed) {
    EXPECT_EQ(message.rfind(key + " = ", 0), 0U) << message;
    EXPECT_NE(message.find(allowed), std::string::npos) << message;
  };
  expect(refusal({{"workload.footprint", "9GiB"}}, 4), "workload.footprint", "19KiB to 8GiB");
  expect(refusal({{"workload.footprint", "32KiB"}, {"workload.transaction_size", "4KiB"}}),
         "workload.footprint", "50KiB to 32GiB");
  expect(refusal({{"nvm.capacity", "64KiB"}}, 4), "workload.footprint",
         "nvm.capacity must be larger");
  expect(refusal({{"workload.transaction_size", "100B"}}), "workload.transaction_size",
         "multiple of 8");
  expect(refusal({{"workload.warmup", "some"}}), "workload.warmup", "or auto");
  expect(refusal({{"workload", "btre"}}), "workload", "'btree'");
}

}  // namespace
}  // namespace secnvm::workload_test
