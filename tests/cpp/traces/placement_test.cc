// Where a trace's pages lie in the NVM.
#include <algorithm>
#include <set>

#include "traces/read_trace.h"

namespace secnvm {
namespace {

constexpr uint64_t small_page = 4096;
constexpr uint64_t huge_page = 2 << 20;
constexpr uint64_t pool_start = 0x7f1200000000;

using Frames = std::map<uint64_t, uint64_t>;  // By virtual address.

std::vector<uint64_t> pages_from(uint64_t first, uint64_t count, uint64_t step = small_page) {
  std::vector<uint64_t> pages(count);
  for (uint64_t index = 0; index < count; ++index) pages[index] = first + index * step;
  return pages;
}

// A heap, a mapping and a stack, where Linux puts them.
std::vector<uint64_t> pages_of_a_program() {
  std::vector<uint64_t> pages;
  for (const uint64_t region : {uint64_t{0x55d0c4a01000}, pool_start, uint64_t{0x7ffd3c100000}}) {
    for (const uint64_t page : pages_from(region, 600)) pages.push_back(page);
  }
  return pages;
}

AddressSpace space_with_pool(const Settings& settings = {}, CorePlace place = {}) {
  AddressSpace space(settings, place, Addresses::virtual_pages);
  space.add_persistent(pool_start, pool_start + 4 * huge_page);
  return space;
}

Frames touch(AddressSpace space, const std::vector<uint64_t>& pages) {
  Frames frames;
  for (const uint64_t page : pages) frames[page] = space.locate(page, 8).address.value;
  return frames;
}

size_t count_of_frames(const Frames& frames, uint64_t bytes) {
  std::set<uint64_t> numbers;
  for (const auto& [page, frame] : frames) numbers.insert(frame / bytes);
  return numbers.size();
}

TEST(Placement, AFrameDependsOnNeitherTheOrderNorTheOtherPages) {
  for (const char* size : {"auto", "4KiB", "2MiB"}) {
    const Settings settings = {{"page_size", size}};
    std::vector<uint64_t> pages = pages_of_a_program();
    const Frames frames = touch(space_with_pool(settings), pages);
    std::reverse(pages.begin(), pages.end());
    EXPECT_TRUE(touch(space_with_pool(settings), pages) == frames) << size;
    EXPECT_EQ(touch(space_with_pool(settings), {pages[900]}).at(pages[900]), frames.at(pages[900]));
  }
}

TEST(Placement, TheSeedAndTheCoreMoveAPageButTheNumberOfCoresDoesNot) {
  const std::vector<uint64_t> pages = pages_of_a_program();
  const Frames usual = touch(space_with_pool({}, {1, 4}), pages);
  for (const uint64_t cores : {2, 3, 8}) {
    EXPECT_TRUE(touch(space_with_pool({}, {1, cores}), pages) == usual) << cores;
  }
  for (const Frames& other : {touch(space_with_pool({{"seed", "2"}}, {1, 4}), pages),
                              touch(space_with_pool({}, {2, 4}), pages)}) {
    for (const uint64_t page : pages) ASSERT_NE(other.at(page), usual.at(page));
  }
}

// The pool is four huge pages. 2,048 small pages that are thrown at 8,192 huge frames hit about
// 1,800, and more if there are more frames.
TEST(Placement, AMarkedMappingGetsHugePagesUnlessASizeIsChosen) {
  const std::vector<uint64_t> pool = pages_from(pool_start, 2048);
  const Frames frames = touch(space_with_pool(), pool);
  EXPECT_EQ(count_of_frames(frames, huge_page), 4U);
  for (const auto& [page, frame] : frames) ASSERT_EQ(frame % huge_page, page % huge_page);
  const std::vector<uint64_t> after = pages_from(pool_start + 4 * huge_page, 2048);
  EXPECT_GT(count_of_frames(touch(space_with_pool(), after), huge_page), 1700U);
  EXPECT_GT(count_of_frames(touch(space_with_pool({{"page_size", "4KiB"}}), pool), huge_page),
            1700U);
}

TEST(Placement, AMarkInATraceReachesItsPages) {
  const auto distance = [](const std::string& mark) {
    const TraceFile file("START|" + mark + "STORE;0x200000;0x1;0x1|STORE;0x3ff000;0x1;0x1|STOP");
    Trace trace({}, file.path(), {});
    Batch batch;
    trace.next(batch);
    return batch.operations.at(1).address.value - batch.operations.at(0).address.value;
  };
  EXPECT_EQ(distance("REGISTER_FILE;/pool;0x200000;0x200000;0x0|"), 0x1ff000U);
  EXPECT_NE(distance(""), 0x1ff000U);
}

TEST(Placement, TheTracesOwnPageSizeIsScatteredToo) {
  const Frames frames = touch(space_with_pool({{"trace.page_size", "64KiB"}}), pages_from(0, 64));
  EXPECT_EQ(count_of_frames(frames, 64 << 10), 4U);
  EXPECT_EQ(count_of_frames(frames, huge_page), 4U);
}

TEST(Placement, PhysicalAddressesStayWhereTheyAre) {
  for (const char* size : {"auto", "4KiB", "2MiB"}) {
    EXPECT_EQ(read_trace("R 0x7ffffc", {{"page_size", size}}), "R 0x7ffffc 8; ");
  }
}

// Most of these pages find their home taken. 50 MiB has room for DAX mappings, and the rest do not.
TEST(Placement, EveryCoreCanFillItsShareAndNoTwoPagesMeet) {
  for (const uint64_t cores : {1, 3, 12}) {
    for (const uint64_t frames : {12, 1000, 12801}) {
      const Settings settings = {{"nvm.capacity", std::to_string(frames * small_page) + "B"}};
      std::vector<uint64_t> pages = pages_from(pool_start, frames / cores / 2);
      for (const uint64_t page : pages_from(0, frames / cores - pages.size(), 1 << 30)) {
        pages.push_back(page);
      }
      std::set<uint64_t> used;
      for (uint64_t core = 0; core < cores; ++core) {
        for (const auto& [page, frame] : touch(space_with_pool(settings, {core, cores}), pages)) {
          used.insert(frame / small_page);
        }
      }
      EXPECT_EQ(used.size(), frames / cores * cores) << cores << " " << frames;
      EXPECT_LT(*used.rbegin(), frames);
    }
  }
}

TEST(Placement, ThreadsPoolTheirSharesAndThenRunOut) {
  const Settings settings = {{"nvm.capacity", "256KiB"}};
  AddressSpace first = space_with_pool(settings, {0, 4});
  AddressSpace second = space_with_pool(settings, {1, 4});
  second.share_pages_of(first);
  EXPECT_EQ(count_of_frames(touch(second, pages_from(0, 32)), small_page), 32U);
  EXPECT_THROW(first.locate(32 * small_page, 8), BadRecord);
}

// The other group may replay physical addresses.
TEST(Placement, ACoreGroupKeepsToItsPartOfTheMemory) {
  for (const auto& [page, frame] : touch(space_with_pool({}, {2, 4, 2}), pages_of_a_program())) {
    ASSERT_EQ(frame >> 34, 1U);
  }
}

TEST(Placement, ARestoredTableRemembersItsMarksAndWhichFramesAreTaken) {
  const Settings settings = {{"nvm.capacity", "32MiB"}};
  AddressSpace original = space_with_pool(settings);
  for (const uint64_t page : pages_from(0, 400, 1 << 30)) original.locate(page, 8);
  Archive saved;
  saved(original);
  AddressSpace restored(settings, {}, Addresses::virtual_pages);
  Archive(saved.take())(restored);
  EXPECT_TRUE(touch(restored, pages_of_a_program()) == touch(original, pages_of_a_program()));
}

}  // namespace
}  // namespace secnvm
