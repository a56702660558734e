// Reading only what can have changed finds what reading everything finds.
#include "explorer/saboteur.h"
#include "support/register_files.h"
#include "support/tiny_machines.h"

namespace secnvm::test {
namespace {

// A disagreement throws. Gives the points that failed.
uint64_t cross_check_every(uint64_t step, const RecordedRun& run) {
  Explorer explorer(run.settings(), 0);
  explorer.cross_check_always();
  uint64_t failures = 0;
  for (uint64_t point = 0; point <= explorer.commits(); point += step) {
    explorer.advance_to(point);
    if (explorer.crash(Explorer::SecondCrash::sample).failure) ++failures;
  }
  return failures;
}

TEST(Rereading, AgreesWithAFullReadForAnyMixOfPoliciesSafeOrNot) {
  uint64_t failures = 0;
  for (uint64_t number = 0; number < 150 && !HasFailure(); ++number) {
    SCOPED_TRACE(number);
    const auto [settings, script] = tiny_scenario(random_scheme(number), number, 100);
    EXPECT_NO_THROW(failures += cross_check_every(1 + number % 3, RecordedRun(settings, script)));
  }
  EXPECT_GT(failures, 0U);
}

TEST(Rereading, AgreesWithAFullReadWhenCommitsLoseTheirParts) {
  uint64_t number = 0;
  for (const Settings& scheme : {anubis, thoth, osiris, triad, bmf_ideal, sit_plp, scue_star}) {
    for (size_t kind = 0; kind < block_kinds().size(); ++kind) {
      SCOPED_TRACE(++number);
      const Fault fault = changing_commits([kind, seen = 0](Commit& commit) mutable {
        if (++seen % 7 == 0) drop(commit, file::root);
        // Only the end of the run is damaged, so that the machine itself gets that far.
        if (seen > 30 && seen % 5 == 0) drop(commit, static_cast<BlockKind>(kind));
      });
      const auto [settings, script] = tiny_scenario(scheme, number, 100);
      const RecordedRun run(settings, script, sabotage("WritePendingQueue", fault));
      EXPECT_NO_THROW(cross_check_every(1, run));
    }
  }
}

// Block 0 is written and judged. Then its ciphertext changes, with no commit to say so.
class UnannouncedChange : public testing::Test {
 protected:
  UnannouncedChange() {
    channel.commit_next();
    channel.hear_boundary_until(Time::max());
    for (int times = 0; times < 4; ++times) EXPECT_FALSE(channel.judge(channel.recovery()));
    image.write(BlockWrite{{0}, BlockKind::data, Block(image.block_bytes())});
  }

  const RecordedRun run{secpm, {write(0), wait()}};
  RecordedChannel channel{run.settings(), 0};
  DurableImage image = DurableImage::over(channel.image());
};

TEST_F(UnannouncedChange, IsNotReadUntilTheNextCrossCheckWhichBreaksAnInvariant) {
  Recovery recovery = channel.recover(image);
  // The gap doubles: the fourth examination had a cross-check, and the eighth has the next.
  for (int examination = 5; examination < 8; ++examination) EXPECT_FALSE(channel.judge(recovery));
  EXPECT_THROW(channel.judge(recovery), std::logic_error);
}

TEST_F(UnannouncedChange, BreaksItAtOnceIfEveryExaminationIsCrossChecked) {
  Recovery recovery = channel.recover(image);
  channel.examiner().cross_check_always();
  EXPECT_THROW(channel.judge(recovery), std::logic_error);
}

TEST_F(UnannouncedChange, IsFoundByAnAttacksFullReadAndForgottenAfterIt) {
  Recovery recovery = channel.recover(image);
  EXPECT_EQ(channel.examiner().examine(recovery), std::vector{BlockNumber{0}});
  EXPECT_FALSE(channel.judge(channel.recovery()));
}

}  // namespace
}  // namespace secnvm::test
