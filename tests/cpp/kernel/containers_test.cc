// The kernel's containers against the standard library's, and Divisor against division.
#include <gtest/gtest.h>

#include <map>

#include "kernel/divisor.h"
#include "kernel/random.h"
#include "kernel/small_vector.h"
#include "kernel/sparse_blocks.h"
#include "kernel/table.h"

namespace secnvm::test {
namespace {

template <class Container>
void copy_through_archive(Container& from, Container& to) {
  Archive saved;
  saved(from);
  Archive loaded(saved.take());
  loaded(to);
}

TEST(Table, AgreesWithAStandardMapThroughAddsAndErasures) {
  for (const uint64_t keys : {3, 40, 1000}) {
    Random random(keys);
    Table<uint64_t, uint64_t> flat;
    std::map<uint64_t, uint64_t> standard;
    for (uint64_t step = 1; step < 20000; ++step) {
      const uint64_t key = Random::mix(random.below(keys));
      ASSERT_EQ(flat.find(key) != nullptr, standard.count(key) == 1);
      if (flat.find(key) != nullptr && random.below(2) == 0) {
        flat.erase(key);
        standard.erase(key);
      } else {
        ASSERT_EQ(flat[key] += step, standard[key] += step);
      }
    }
    Table<uint64_t, uint64_t> restored;
    restored[7] = 7;
    copy_through_archive(flat, restored);
    ASSERT_EQ(restored.size(), standard.size());
    auto expected = standard.begin();
    for (const uint64_t key : restored.keys()) {
      EXPECT_EQ(key, expected->first);
      EXPECT_EQ(restored.at(key), (expected++)->second);
    }
  }
}

TEST(Table, RefusesAKeyThatIsNotThere) {
  Table<uint64_t, uint64_t> table;
  EXPECT_THROW(table.at(0), std::logic_error);
  EXPECT_THROW(table.erase(0), std::logic_error);
}

TEST(SparseArray, AgreesWithAStandardMapForNeighboursAndStrangers) {
  Random random(1);
  SparseArray<uint64_t> sparse;
  std::map<BlockNumber, uint64_t> standard;
  for (uint64_t step = 1; step < 20000; ++step) {
    const BlockNumber block{step % 2 == 0 ? random.below(3000) : UINT64_MAX >> random.below(64)};
    ASSERT_EQ(sparse.get(block), standard[block]);
    ASSERT_EQ(sparse[block] += step, standard[block] += step);
  }
  sparse.for_each_block([&](BlockNumber block) { EXPECT_EQ(standard.erase(block), 1U); });
  EXPECT_TRUE(standard.empty());
}

// 40,000 blocks of 256 bytes reach chunks that lie on huge pages.
TEST(SparseBlocks, KeepsEachBlockInItsPlaceWhileItGrowsEvenAfterARestore) {
  SparseBlocks saved(256);
  SparseBlocks blocks(256);
  saved.touch({0});
  copy_through_archive(saved, blocks);
  std::vector<uint8_t*> places;
  for (uint64_t number = 0; number < 40000; ++number) {
    places.push_back(blocks.touch({number * 3}));
    ASSERT_TRUE(blocks.read({number * 3}).is_zero());
    std::memset(places.back(), static_cast<uint8_t>(number), 256);
  }
  for (uint64_t number = 0; number < places.size(); ++number) {
    ASSERT_EQ(blocks.find({number * 3}), places[number]);
    ASSERT_EQ(places[number][0] + places[number][255], 2 * (number % 256));
    ASSERT_EQ(blocks.find({number * 3 + 1}), nullptr);
  }
}

TEST(Bytes, TouchesNothingBeyondACapacityThatIsNoWholeNumberOfLines) {
  struct {
    Bytes<80> bytes;
    uint64_t neighbour = 7;
  } guarded;
  guarded.bytes = Bytes<80>(80);
  EXPECT_TRUE(guarded.bytes.is_zero());
  EXPECT_EQ(guarded.neighbour, 7U);
}

TEST(SmallVector, KeepsItsOrderWhenItSpills) {
  SmallVector<int, 2> small;
  std::vector<int> standard;
  for (int item = 0; item < 5; ++item) {
    ASSERT_EQ(std::vector<int>(small.begin(), small.end()), standard);
    small.push_back(item);
    standard.push_back(item);
  }
}

TEST(Divisor, AgreesWithDivision) {
  Random random(2);
  for (const uint64_t by : {1ULL, 2ULL, 3ULL, 96ULL, 128ULL, 1ULL << 63U, ~0ULL}) {
    for (int step = 0; step < 100; ++step) {
      const uint64_t number = random.next() >> random.below(64);
      ASSERT_EQ(number / Divisor(by), number / by);
      ASSERT_EQ(number % Divisor(by), number % by);
    }
  }
}

}  // namespace
}  // namespace secnvm::test
