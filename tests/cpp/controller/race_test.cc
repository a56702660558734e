// With tiny caches and queues: every read returns the last value written, no pad is used twice,
// nothing deadlocks, and no unit keeps state that a checkpoint would lose.
#include "support/tiny_machines.h"

namespace secnvm::test {
namespace {

const std::vector<Settings> schemes = {
    insecure, encrypted, write_back, lazy_tree, anubis, thoth, thoth_wtbc, osiris, anubis_ecc,
    triad, amnt, bmf, secpm, plp_pipeline, plp_o3, plp_coalescing, plp_unordered, sit_lazy,
    sit_eager, sit_plp, bmf_ideal, scue, scue_star, scue_agit, sgx, sc64, morphable, rmcc,
    // Narrow trees are tall, so that nodes are evicted too.
    sgx + with("tree.arity", 2), sc64 + with("tree.arity", 8), morphable + with("tree.arity", 8),
    rmcc + with("tree.arity", 2), rmcc + with("tree.arity", 8), sc64 + memoized, thoth + memoized};

TEST(Races, EverySchemeStaysHealthy) {
  std::map<std::string, uint64_t> seen;
  for (uint64_t number = 0; number < 25 * schemes.size() && !HasFailure(); ++number) {
    SCOPED_TRACE(number);
    const auto [settings, script] = tiny_scenario(schemes[number % schemes.size()], number, 300);
    const Result result = run(settings, script);
    for (const char* race : {"counters.overflows",
                             "requests.forwarded_reads",
                             "wpq.forwarded_reads",
                             "wpq.stalls",
                             "wpq.coalesced.total",
                             "metadata_cache.merged_misses",
                             "metadata_cache.delayed_misses",
                             "tree_cache.dirty_evictions",
                             "tree.room_stalls",
                             "pcb.merges",
                             "tree.coalesced_updates",
                             "pub.evictions.counter.written_back",
                             "pub.evictions.mac.stale_copy",
                             "tree.resigned_blocks",
                             "memo.read_updates",
                             "memo.relevels",
                             "memo.level1.read_updates",
                             "memo.level1.relevels",
                             "amnt.moves",
                             "bmf.merges"}) {
      seen[race] += result[race];
    }
  }
  for (const auto& [race, count] : seen) EXPECT_GT(count, 0U) << race << " never happened";
}

TEST(Races, EveryAllowedMixStaysHealthy) {
  for (uint64_t number = 0; number < 300 && !HasFailure(); ++number) {
    SCOPED_TRACE(number);
    const auto [settings, script] = tiny_scenario(random_scheme(number), number, 200);
    run(settings, script);
  }
}

TEST(Races, TwoChannelsStayHealthy) {
  for (uint64_t number = 0; number < 20 && !HasFailure(); ++number) {
    SCOPED_TRACE(number);
    const auto [settings, script] =
        tiny_scenario(thoth + Settings{{"nvm.channels", "2"}}, number, 300);
    run(settings, script);
  }
}

TEST(Races, ReloadingEveryUnitChangesNothing) {
  for (uint64_t number = 0; number < 3 * schemes.size() && !HasFailure(); ++number) {
    SCOPED_TRACE(number);
    const auto [settings, script] = tiny_scenario(schemes[number % schemes.size()], number, 150);
    EXPECT_EQ(run_with_reloads(settings, script).statistics, run(settings, script).statistics);
  }
}

}  // namespace
}  // namespace secnvm::test
