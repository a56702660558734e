// With deferred checks, a write uses a leaf before the parent has vouched for it. These tests act
// in that window, on 64 leaves under 8 nodes, with one block of each kind in the caches.
#include "controller/pencil.h"
#include "explorer/recorded_run.h"
#include "journal/journal.h"
#include "scue/slow_ancestors.h"

namespace secnvm::test {
namespace {

const Settings two_levels = flat_device + no_coalescing + with("tree.min_levels", 1) +
                            with("nvm.capacity", "1MiB") + with("counter_cache.size", 128) +
                            with("tree_cache.size", 128);
const Settings deferring = with("shortcut.max_deferred_checks", 32);
const std::map<std::string, Settings> shortcuts = {{"scue", scue + deferring},
                                                   {"scue-star", scue_star + deferring},
                                                   {"scue-agit", scue_agit + deferring}};

// Leaves page 0's leaf in NVM with a sum of 2, and its parent too. A replay brings back the 1.
const Script history = one_at_a_time({write(0), read(8 * page), write(1), read(8 * page)});
constexpr uint64_t checks_in_history = 2;

// Writes of so many other blocks of page 0, each after the one before is answered.
Script writes_in_a_row(uint64_t count) {
  Script script;
  for (uint64_t i = 0; i < count; ++i) script = script + Script{write(2 + i), wait()};
  return script;
}

class AfterHistory : public RecordedRun {
 public:
  AfterHistory(const Settings& scheme, const Script& script, const std::string& tampering)
      : RecordedRun(two_levels + scheme, history + script, slow_ancestors(tampering)),
        machine_(two_levels + scheme) {}

  uint64_t operator[](const std::string& counter) const { return result()[counter]; }

  // Whether the script was answered before any node that it asked for could have come.
  [[nodiscard]] bool ends_in_the_window() const {
    const RecordedRun before(machine_, history, slow_ancestors("none"));
    const double start = nanoseconds(before.result(), "driver.time_ps") + history.back().operand;
    return nanoseconds(result(), "driver.time_ps") - start < node_delay_ns;
  }

  // The check that refuses to start the machine after a crash behind the last commit, if any.
  [[nodiscard]] std::string recovery_alarm(const std::optional<BlockWrite>& tampering = {}) const {
    DurableImage image = boot_image(machine_ + with("boot.journal", path("journal")));
    if (tampering) image.write(*tampering);
    const Scheme scheme(machine_);
    const Recovery recovery(machine_, scheme, image);
    return recovery.alarm().value_or(Alarm{}).check;
  }

 private:
  Settings machine_;
};

// One write takes the replayed sum up to the true one, and further writes take it beyond.
TEST(DeferredCheck, FindsAReplayedLeafHoweverFarWritesHaveRaisedIt) {
  for (const auto& [name, scheme] : shortcuts) {
    for (const uint64_t writes : {1, 2, 3}) {
      SCOPED_TRACE(name + ", writes: " + std::to_string(writes));
      expect_healthy(AfterHistory(scheme, writes_in_a_row(writes), "none").result());
      const AfterHistory replayed(scheme, writes_in_a_row(writes), "replay");
      EXPECT_TRUE(replayed.ends_in_the_window());
      EXPECT_EQ(replayed["tree.deferred_checks"], checks_in_history + 1);
      EXPECT_EQ(replayed["integrity.tree_failures"], 1U);
    }
  }
}

TEST(DeferredCheck, ACrashInTheWindowDoesNotHideAReplay) {
  for (const auto& [name, scheme] : shortcuts) {
    for (const uint64_t writes : {1, 2, 3}) {
      SCOPED_TRACE(name + ", writes: " + std::to_string(writes));
      const AfterHistory honest(scheme, writes_in_a_row(writes), "none");
      EXPECT_TRUE(recovers_everywhere(honest.explore()));
      const AfterHistory replayed(scheme, writes_in_a_row(writes), "replay");
      EXPECT_TRUE(replayed.ends_in_the_window());
      EXPECT_EQ(replayed.recovery_alarm(), name == "scue" ? "recovery root" : "side tree");
    }
  }
}

// The parent's copy from the same moment makes the leaf's growth look right to the side tree.
TEST(DeferredCheck, NorDoesReplayingTheParentWithIt) {
  for (const Settings& scheme : {scue_star + deferring, scue_agit + deferring}) {
    const Settings machine = two_levels + scheme;
    const RecordedRun earlier(machine, one_at_a_time({write(0), read(8 * page)}));
    const DurableImage old = boot_image(machine + with("boot.journal", earlier.path("journal")));
    const Layout layout = Scheme(machine).layout;
    const std::optional<Slot> slot = layout.parent_of(layout.counter_of({0}).block);
    const BlockNumber parent = required(slot).block;
    const BlockWrite replay{parent, BlockKind::tree, old.read(parent), old.co_located(parent)};
    EXPECT_EQ(AfterHistory(scheme, writes_in_a_row(1), "replay").recovery_alarm(replay), "tree");
  }
}

TEST(DeferredCheck, AForgedLeafWithTheRightSumFailsItsOwnHmac) {
  const AfterHistory forged(scue + deferring, writes_in_a_row(1), "forge");
  EXPECT_TRUE(forged.ends_in_the_window());
  EXPECT_EQ(forged["integrity.tree_failures"], 1U);
}

TEST(DeferredCheck, AReadWaitsForIt) {
  const AfterHistory reading(scue + deferring, writes_in_a_row(1) + Script{read(2)}, "none");
  expect_healthy(reading.result());
  EXPECT_FALSE(reading.ends_in_the_window());
}

TEST(DeferredCheck, AWriteOvertakesAReadThatFetchedItsLeaf) {
  const AfterHistory both(scue + deferring, {read(0), pause(500), write(2)}, "none");
  expect_healthy(both.result());
  EXPECT_EQ(both["tree.deferred_checks"], checks_in_history + 1);
}

TEST(DeferredCheck, ALeafThatIsEvictedMeanwhileIsNotFetchedAgain) {
  const Script script = {write(2), wait(), write(page), wait(), write(3)};
  const AfterHistory honest(scue + deferring, script, "none");
  expect_healthy(honest.result());
  EXPECT_TRUE(honest.ends_in_the_window());
  // Each of the history's four requests misses, and then pages 0 and 1 do.
  EXPECT_EQ(honest["nvm.reads.counter"], 4 + 2U);
  EXPECT_EQ(AfterHistory(scue + deferring, script, "replay")["integrity.tree_failures"], 1U);
}

TEST(DeferredCheck, AnOverflowInTheWindowNeitherFailsItNorHidesAReplay) {
  for (const auto& [name, scheme] : shortcuts) {
    SCOPED_TRACE(name);
    const Settings two_bits = scheme + with("counters.minor_bits", 2);
    const Script script = repeated(4, writes_in_a_row(1));
    const AfterHistory honest(two_bits, script, "none");
    expect_healthy(honest.result());
    EXPECT_EQ(honest["counters.overflows"], 1U);
    EXPECT_TRUE(honest.ends_in_the_window());
    EXPECT_TRUE(recovers_everywhere(honest.explore()));

    const AfterHistory replayed(two_bits, script, "replay");
    EXPECT_EQ(replayed["integrity.tree_failures"], 1U);
    EXPECT_EQ(replayed.recovery_alarm(), name == "scue" ? "recovery root" : "side tree");
  }
}

// Block 1's counter is rolled back, so a write that does not wait uses it a second time.
TEST(DeferredCheck, LetsAReplayReuseAPad) {
  const AfterHistory exposed(scue + deferring, {write(1)}, "replay");
  EXPECT_EQ(exposed["pad.reuses"], 1U);
  EXPECT_TRUE(exposed.ends_in_the_window());
}

// The model runs on after an alarm, where hardware would halt, so the order is what counts.
TEST(DeferredCheck, IsNotTheDefaultSoTheAlarmComesBeforeTheWrite) {
  for (const Settings& scheme : {scue, scue_star, scue_agit}) {
    const AfterHistory waiting(scheme, {write(1)}, "replay");
    EXPECT_EQ(waiting["integrity.tree_failures"], 1U);
    EXPECT_FALSE(waiting.ends_in_the_window());
  }
}

TEST(DeferredCheck, WritesBeyondTheLimitWaitForTheirAncestors) {
  for (const uint64_t limit : {5, 6}) {
    const AfterHistory six(scue + with("shortcut.max_deferred_checks", limit),
                           sweep(write, 6, page), "none");
    expect_healthy(six.result());
    EXPECT_EQ(six["tree.most_deferred_checks"], limit);
    EXPECT_EQ(six.ends_in_the_window(), limit == 6);
  }
}

// Page 0's only update leaves the PUB while its dirty leaf still awaits the parent.
TEST(DeferredCheck, APubEvictionFindsTheLeafOnChip) {
  const Settings settings = two_levels + scue + deferring + with("counter_cache.size", "4KiB") +
                            with("policy.counter_persistence", "partial-updates") +
                            with("pub.eviction", "wtbc") + with("pub.size", 256) +
                            with("pcb.share", "0%");
  Script script = {write(0), wait()};
  for (uint64_t block = 0; block < 60; ++block) script.push_back(write(page + block));
  const RecordedRun recorded(settings, script, slow_ancestors("none"));
  EXPECT_GT(recorded.result()["pub.evicted_updates"], 0U);
  EXPECT_TRUE(recovers_everywhere(recorded.explore()));
}

TEST(DeferredCheck, SurvivesACheckpoint) {
  Graph graph = driven_machine(two_levels + scue + deferring, history + writes_in_a_row(3));
  slow_ancestors("replay")(graph);
  EmbeddedHost host(graph);
  std::optional<Outcome> outcome;
  while (!(outcome = host.advance(5))) host.reload_units();
  EXPECT_EQ(required(outcome).statistics, EmbeddedHost(graph).run().statistics);
}

}  // namespace
}  // namespace secnvm::test
