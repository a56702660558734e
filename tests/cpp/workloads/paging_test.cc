#include <set>

#include "kernel/refusal.h"
#include "kernel/text.h"
#include "workloads/replay.h"

namespace secnvm::workload_test {
namespace {

TEST(Permutation, TakesEachNumberOnceAndComesBack) {
  for (const uint64_t bound : {1, 2, 3, 16, 17, 1000}) {
    const Permutation permutation(bound, Random(bound));
    std::set<uint64_t> seen;
    for (uint64_t number = 0; number < bound; ++number) {
      seen.insert(permutation.forward(number));
      ASSERT_EQ(permutation.backward(permutation.forward(number)), number);
    }
    EXPECT_EQ(seen.size(), bound);
    EXPECT_EQ(*seen.rbegin(), bound - 1);
  }
}

constexpr uint64_t small = 4096;
constexpr uint64_t huge = 2 << 20;

// The address of every 4 KiB of the heap's first bytes.
std::vector<uint64_t> layout_of(const Heap& heap, uint64_t bytes = 16 << 20) {
  std::vector<uint64_t> addresses;
  for (uint64_t offset = 0; offset < bytes; offset += small) {
    addresses.push_back(heap.address(offset).value);
  }
  return addresses;
}

size_t count_of_pages(const std::vector<uint64_t>& addresses, uint64_t page) {
  std::set<uint64_t> pages;
  for (const uint64_t address : addresses) pages.insert(address / page);
  return pages.size();
}

TEST(Paging, APageStaysWholeAndItsNeighbourLiesElsewhere) {
  for (const auto& [size, page] : {std::pair{"4KiB", small}, {"2MiB", huge}}) {
    const std::vector<uint64_t> layout = layout_of(Heap({{"page_size", size}}, 1, 4), 32 * page);
    for (size_t at = 1; at < layout.size(); ++at) {
      const uint64_t end = layout[at - 1] + small;
      ASSERT_EQ(layout[at] == end, end % page != 0) << size << at;
      ASSERT_EQ(layout[at] % page, end % page);
    }
  }
}

// 64 MiB lie in 32 huge pages, or in 33 if they start inside one. A thousand small pages that are
// thrown at the NVM's 16,384 huge frames hit about 970.
TEST(Paging, PersistentDataGetsHugePagesAndTheRestSmallOnes) {
  const auto huge_frames_of = [](const std::string& name, Settings settings) {
    settings.insert({"workload.cold_share", "100%"});
    const std::vector<Batch> batches = batches_of(run_of(name, 3000, settings));
    std::vector<uint64_t> addresses;
    for (const Operation& store : operations_of(batches, Kind::store)) {
      addresses.push_back(store.address.value);
    }
    return count_of_pages(addresses, huge);
  };
  for (const char* name : {"array", "hashmap", "random"})
    EXPECT_LE(huge_frames_of(name, {}), 33U) << name;
  for (const char* name : {"bfs", "synthetic"}) EXPECT_GT(huge_frames_of(name, {}), 500U) << name;
  EXPECT_GT(huge_frames_of("random", {{"workload.flush", "false"}}), 500U);
}

TEST(Paging, OnlyTheSeedAndTheCoreMoveAHeap) {
  for (const Mapping mapping : {Mapping::dax, Mapping::anonymous}) {
    const auto layout = [&](const Settings& settings, uint64_t core, uint64_t cores) {
      return layout_of(Heap(settings, core, cores, 0, mapping));
    };
    const std::vector<uint64_t> usual = layout({}, 1, 4);
    for (const char* footprint : {"65000KiB", "65MiB", "7GiB"}) {
      EXPECT_TRUE(layout({{"workload.footprint", footprint}}, 1, 4) == usual) << footprint;
    }
    for (const uint64_t cores : {2, 3, 8}) EXPECT_TRUE(layout({}, 1, cores) == usual) << cores;
    EXPECT_FALSE(layout({{"seed", "2"}}, 1, 4) == usual);
    EXPECT_FALSE(layout({}, 2, 4) == usual);
  }
}

// 64 logs that fall at random on a huge page's 128 counter blocks hit about 50.
TEST(Paging, TheCoresLogsLieAtDifferentPlacesInTheirHugePages) {
  std::vector<uint64_t> places;
  for (uint64_t core = 0; core < 64; ++core) {
    places.push_back(Heap({}, core, 64).address(0).value % huge);
    EXPECT_EQ(places.back() % 16384, 0U);
  }
  EXPECT_GT(count_of_pages(places, 16384), 35U);
}

// With three cores, 60 MiB are ten huge pages each, and the other capacities need small pages.
TEST(Paging, HeapsThatFillTheMemoryShareNothing) {
  for (const uint64_t cores : {1, 3, 12}) {
    for (const uint64_t kibibytes : {48, 3 << 10, 60 << 10, 63 << 10}) {
      const uint64_t capacity = kibibytes << 10;
      const Settings settings = {{"nvm.capacity", std::to_string(capacity) + "B"},
                                 {"workload.footprint", std::to_string(capacity / cores) + "B"}};
      std::vector<uint64_t> all;
      for (uint64_t core = 0; core < cores; ++core) {
        const Heap heap(settings, core, cores);
        const Heap next(settings, (core + 1) % cores, cores);
        for (const uint64_t address : layout_of(heap, heap.bytes())) {
          ASSERT_LT(address, capacity);
          ASSERT_TRUE(heap.contains({address}));
          ASSERT_EQ(next.contains({address}), cores == 1);
          all.push_back(address);
        }
      }
      EXPECT_EQ(count_of_pages(all, small), capacity / small) << cores << " " << kibibytes;
    }
  }
}

TEST(Paging, WithoutPagesTheHeapsFollowEachOther) {
  const Heap heap({{"page_size", "0B"}, {"workload.footprint", "48KiB"}, {"seed", "5"}}, 2, 4);
  EXPECT_EQ(heap.address(0).value, 96U << 10);
  EXPECT_EQ(heap.address((48 << 10) - 1).value, (144U << 10) - 1);
}

TEST(Paging, RefusesWhatCannotBeAPage) {
  const auto refusal_for = [](const Settings& settings) {
    return test::refusal_of([&] { return Heap(settings, 0, 4); });
  };
  EXPECT_TRUE(mentions(refusal_for({{"page_size", "2KiB"}}), "4KiB to 1GiB"));
  EXPECT_TRUE(mentions(refusal_for({{"page_size", "huge"}}), "such as 4KiB"));
  EXPECT_TRUE(mentions(refusal_for({{"page_size", "12KiB"}}), "power of two"));
  EXPECT_TRUE(mentions(refusal_for({{"page_size", "2MB"}, {"nvm.capacity", "4MiB"}}),
                       "whole pages of 2MiB, so nvm.capacity must be larger"));
}

}  // namespace
}  // namespace secnvm::workload_test
