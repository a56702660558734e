// Hits, misses and victims of the metadata caches.
#include <set>

#include "controller/pencil.h"
#include "policies/replacement/replacement.h"

namespace secnvm::test {
namespace {

Script reading_pages(std::initializer_list<uint64_t> numbers) {
  Script script;
  for (const uint64_t number : numbers) script.push_back(read(number * page));
  return one_at_a_time(script);
}

const Settings two_counter_blocks = encrypted + with("counter_cache.size", 2 * 128);

TEST(MetadataCache, MissesOfOneBlockShareAFetch) {
  const Result result = run(encrypted, sweep(read, 8));
  EXPECT_EQ(result["nvm.reads.counter"], 1U);
  EXPECT_EQ(result["metadata_cache.merged_misses"], 7U);
}

TEST(MetadataCache, FetchesAreBounded) {
  // A lookup, then six fetches at once or in three rounds of two, then a pad.
  const Script script = sweep(read, 6, page);
  const Settings bounded = encrypted + flat_device + with("metadata_cache.max_misses", 2);
  EXPECT_NEAR(time_of(encrypted + flat_device, script), 0.5 + 150 + 10, link_slack_ns);
  EXPECT_NEAR(time_of(bounded, script), 0.5 + 3 * 150 + 10, link_slack_ns);
  EXPECT_EQ(run(bounded, script)["metadata_cache.delayed_misses"], 4U);
}

TEST(MetadataCache, EvictsTheLeastRecentlyUsed) {
  // Page 2 takes the place of page 1, so only page 0 ever hits.
  const Result result = run(two_counter_blocks, reading_pages({0, 1, 0, 2, 0, 1}));
  EXPECT_EQ(result["counter_cache.hits"], 2U);
  EXPECT_EQ(result["counter_cache.misses"], 4U);
  EXPECT_DOUBLE_EQ(result.ratio("counter_cache.hit_rate"), 2.0 / 6);
}

TEST(MetadataCache, TheCounterCacheHas128SetsOfFourWays) {
  // 64 KiB ÷ 128 B ÷ 4 ways.
  const auto hits = [](uint64_t pages, uint64_t apart) {
    return run(encrypted,
               one_at_a_time(repeated(2, sweep(read, pages, apart * page))))["counter_cache.hits"];
  };
  EXPECT_EQ(hits(4, 128), 4U);
  EXPECT_EQ(hits(5, 128), 0U);
  EXPECT_EQ(hits(5, 64), 5U);
}

const Settings prefetching = encrypted + with("metadata_cache.prefetch", "next-block");

TEST(MetadataCache, APrefetchedStreamMissesOnceAndFetchesOneBlockTooMany) {
  const Result result = run(prefetching, reading_pages({0, 1, 2, 3}));
  EXPECT_EQ(result["counter_cache.misses"], 1U);
  EXPECT_EQ(result["counter_cache.hits"], 3U);
  EXPECT_EQ(result["metadata_cache.prefetches"], 4U);
  EXPECT_EQ(result["metadata_cache.useful_prefetches"], 3U);
  EXPECT_EQ(result["nvm.reads.counter"], 5U);
}

TEST(MetadataCache, NoPrefetchRunsPastTheLastCounterBlock) {
  const Result result = run(prefetching + with("nvm.capacity", 2 * page * 128), reading_pages({1}));
  EXPECT_EQ(result["metadata_cache.prefetches"], 0U);
  EXPECT_EQ(result["nvm.reads.total"], 2U);
}

TEST(MetadataCache, CleanFirstSparesADirtyBlock) {
  const Script script = one_at_a_time({write(0)}) + reading_pages({1, 2});
  const Result lru = run(two_counter_blocks, script);
  EXPECT_EQ(lru["counter_cache.dirty_evictions"], 1U);
  EXPECT_EQ(lru["nvm.writes.counter"], 1U);
  const Settings clean_first =
      two_counter_blocks + with("metadata_cache.replacement", "clean-first");
  EXPECT_EQ(run(clean_first, script)["nvm.writes.counter"], 0U);
}

TEST(MetadataCache, KindsCompeteInAUnifiedCache) {
  // Each page needs a counter block and a MAC block.
  const auto reads = [](uint64_t blocks) {
    const Settings unified = encrypted + with("policy.mac", "separate") +
                             with("metadata_cache.unified", "true") +
                             with("metadata_cache.size", blocks * 128);
    return counts(run(unified, reading_pages({0, 1, 0})), "nvm.reads");
  };
  EXPECT_EQ(reads(4), (Counts{{"data", 3}, {"counter", 2}, {"mac", 2}}));
  EXPECT_EQ(reads(2), (Counts{{"data", 3}, {"counter", 3}, {"mac", 3}}));
}

std::multiset<std::string> ways_seen;

class MacsFirst final : public Replacement {
 public:
  const CacheWay* victim(const CacheWay* first, const CacheWay* end) override {
    for (const CacheWay* way = first; way != end; ++way) {
      ways_seen.insert(name_of(way->kind) + std::to_string(way->level) +
                       (way->dirty ? " dirty" : ""));
    }
    return std::min_element(first, end, [](const CacheWay& a, const CacheWay& b) {
      return a.kind == BlockKind::mac && b.kind != BlockKind::mac;
    });
  }
};
const bool registered = replacement_axis.add<MacsFirst>("macs-first", "A MAC block, if any.");

TEST(MetadataCache, APolicySeesKindLevelAndDirtinessAndIsObeyed) {
  // 64 pages make a tree of three levels, so one write fills the four ways. Under Anubis it leaves
  // only the counter block's parent dirty. The read then needs a second MAC block.
  ways_seen.clear();
  const Result result = run(anubis + Settings{{"nvm.capacity", "1MiB"},
                                              {"tree.min_levels", "1"},
                                              {"metadata_cache.unified", "true"},
                                              {"metadata_cache.size", "512B"},
                                              {"metadata_cache.replacement", "macs-first"}},
                            one_at_a_time({write(0), read(8)}));
  EXPECT_EQ(ways_seen, (std::multiset<std::string>{"counter0", "mac0", "tree1 dirty", "tree2"}));
  EXPECT_EQ(result["nvm.writes.tree"], 0U);
}

}  // namespace
}  // namespace secnvm::test
