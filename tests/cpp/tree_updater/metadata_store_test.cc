#include "tree_updater/store_bench.h"

namespace secnvm::test {
namespace {

using Blocks = std::vector<BlockNumber>;

TEST(MetadataStore, AMissFetchesEveryAncestorThatIsNotOnChip) {
  StoreBench bench(write_back);
  bench.bring(bench.at(2, 0));
  bench.hold(bench.at(0, 9));
  EXPECT_EQ(bench.answer_lookups(), (Blocks{bench.at(0, 9), bench.at(1, 1)}));
}

TEST(MetadataStore, ABlockIsReadyOnlyOnceItsParentIs) {
  StoreBench bench(write_back);
  bench.hold(bench.at(2, 0), 7);
  bench.answer_lookups();
  bench.arrive(bench.at(2, 0), bench.blank());
  EXPECT_TRUE(bench.ready.empty());
  bench.arrive(bench.at(3, 0), bench.blank());
  EXPECT_EQ(bench.ready, std::vector<Ticket>{7});
  EXPECT_TRUE(bench.unit.take<TreeAlarm>().empty());
}

TEST(MetadataStore, ABlockThatItsParentDoesNotVouchForRaisesTheAlarm) {
  StoreBench bench(write_back);
  bench.bring(bench.at(3, 0));
  bench.hold(bench.at(2, 5));
  bench.answer_lookups();
  bench.arrive(bench.at(2, 5), value_of_step(1, bench.blank().size()));
  const std::vector<TreeAlarm> alarms = bench.unit.take<TreeAlarm>();
  ASSERT_EQ(alarms.size(), 1U);
  EXPECT_EQ(alarms[0].block, bench.at(2, 5));
}

TEST(MetadataStore, TwoMissesOfOneBlockShareAFetch) {
  StoreBench bench(write_back);
  bench.hold(bench.at(3, 0), 1);
  bench.hold(bench.at(3, 0), 2);
  EXPECT_EQ(bench.answer_lookups(), Blocks{bench.at(3, 0)});
  bench.arrive(bench.at(3, 0), bench.blank());
  EXPECT_EQ(bench.ready, (std::vector<Ticket>{1, 2}));
}

TEST(MetadataStore, FetchesPastTheLimitWaitTheirTurn) {
  StoreBench bench(write_back + Settings{{"metadata_cache.max_misses", "1"}});
  bench.hold(bench.at(2, 0));
  EXPECT_EQ(bench.answer_lookups(), Blocks{bench.at(2, 0)});
  bench.arrive(bench.at(2, 0), bench.blank());
  EXPECT_EQ(bench.answer_lookups(), Blocks{bench.at(3, 0)});
}

TEST(MetadataStore, AnEvictedBlockStaysWhileHeldAndIsWrittenBackIfDirty) {
  for (const bool dirty : {false, true}) {
    StoreBench bench(write_back);
    const BlockNumber top = bench.at(3, 0);
    const BlockNumber macs = bench.scheme.layout.mac_of({0}).block;
    bench.bring(top);
    if (dirty) bench.store.mark_dirty(top);
    bench.hold(macs);
    bench.store.receive(CacheAnswer{macs, top});
    EXPECT_TRUE(bench.store.has(top));
    bench.store.release(top);
    EXPECT_EQ(bench.store.has(top), dirty);
    EXPECT_EQ(bench.write_backs, dirty ? Blocks{top} : Blocks{});
  }
}

}  // namespace
}  // namespace secnvm::test
