// With tiny caches, a PUB that wraps and counters that overflow, a scheme that promises recovery
// gives it from every prefix of its journal.
#include "explorer/recorded_run.h"
#include "support/tiny_machines.h"

namespace secnvm::test {
namespace {

const Settings partial_updates =
    persisting("partial-updates") + Settings{{"policy.mac", "separate"}};
const std::vector<Settings> recoverable = {
    anubis, thoth, thoth_wtbc, anubis_ecc, osiris, triad, secpm, secpm_no_cwr, plp_sp, plp_pipeline,
    plp_o3, plp_coalescing, sit_plp, bmf_ideal, scue, scue_star, scue_agit, amnt, bmf,
    // Mixes that no paper tried.
    scue + partial_updates, scue_star + partial_updates, scue_agit + partial_updates,
    scue + persisting("write-reduction"), thoth + memoized, scue + memoized, amnt + partial_updates,
    bmf + partial_updates};

TEST(EveryPoint, EachRecoverableSchemeRecovers) {
  uint64_t overflows = 0;
  uint64_t evicted_updates = 0;
  uint64_t second_crashes = 0;
  for (uint64_t number = 0; number < 20 * recoverable.size() && !HasFailure(); ++number) {
    SCOPED_TRACE(number);
    const auto [settings, script] =
        tiny_scenario(recoverable[number % recoverable.size()], number, 150);
    const RecordedRun run(settings, script);
    expect_healthy(run.result());
    const Exploration exploration = run.explore(Explorer::SecondCrash::sample);
    EXPECT_TRUE(recovers_everywhere(exploration));
    overflows += run.result()["counters.overflows"];
    evicted_updates += run.result()["pub.evicted_updates"];
    second_crashes += exploration.second_crashes;
  }
  EXPECT_GT(overflows, 0U);
  EXPECT_GT(evicted_updates, 0U);
  EXPECT_GT(second_crashes, 0U);
}

TEST(EveryPoint, EachMixOfPoliciesKeepsItsContract) {
  uint64_t promises = 0;
  for (uint64_t number = 0; number < 400 && !HasFailure(); ++number) {
    SCOPED_TRACE(number);
    const auto [settings, script] = tiny_scenario(random_scheme(number), number, 100);
    if (crash_contract(settings) == "none") continue;
    ++promises;
    EXPECT_TRUE(recovers_everywhere(RecordedRun(settings, script).explore()));
  }
  EXPECT_GT(promises, 50U);
}

TEST(EveryPoint, TwoChannelsRecoverTogether) {
  for (uint64_t number = 0; number < 10 && !HasFailure(); ++number) {
    SCOPED_TRACE(number);
    const auto [settings, script] =
        tiny_scenario(thoth + Settings{{"nvm.channels", "2"}}, number, 150);
    EXPECT_TRUE(recovers_everywhere(RecordedRun(settings, script).explore()));
  }
}

TEST(EveryPoint, ASecondCrashAfterAnyCommitOfRecoveryIsSurvived) {
  const Settings overflowing = {{"block_bytes", "64"}, {"counters.minor_bits", "2"}};
  for (const Settings& scheme : recoverable) {
    const RecordedRun run(scheme + overflowing, repeated(5, {write(1), write(70), wait()}));
    const Exploration exploration = run.explore(Explorer::SecondCrash::all);
    EXPECT_TRUE(recovers_everywhere(exploration));
    // A page is caught with 63, 62, ... 1 blocks left to re-encrypt.
    EXPECT_GE(exploration.second_crashes, 63U * 64 / 2);
  }
}

TEST(EveryPoint, AMachineThatCarriedOnRecoversAgain) {
  for (uint64_t number = 0; number < 6 * recoverable.size() && !HasFailure(); ++number) {
    SCOPED_TRACE(number);
    const auto [settings, script] =
        tiny_scenario(recoverable[number % recoverable.size()], number, 80);
    const RecordedRun first(settings, script);
    Explorer explorer(first.settings(), 0);
    uint64_t point = Random(number).below(explorer.commits() + 1);
    do explorer.advance_to(point++);
    while (explorer.inside_epoch());
    explorer.write_recovered_journals(first.path("recovered"));

    // The driver expects an empty memory, so this life only writes, and not to every block.
    Script writes;
    for (const Step& step : script) {
      if (step.kind != Step::Kind::read && step.operand % 3 != 1) writes.push_back(step);
    }
    writes.push_back(write(0));
    const RecordedRun second(settings + Settings{{"boot.journal", first.path("recovered")}},
                             writes);
    expect_healthy(second.result());
    EXPECT_TRUE(recovers_everywhere(second.explore()));
  }
}

}  // namespace
}  // namespace secnvm::test
