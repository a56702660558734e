// Which keys count as read, and how that reaches the outcome of a run.
#include "kernel/settings.h"

#include <gtest/gtest.h>

#include "hosts/embedded/embedded_host.h"

namespace secnvm::test {
namespace {

Section reader_section;
const Count read_early{reader_section, "reader.early", "1", "1", "9", ""};
const Count read_late{reader_section, "reader.late", "1", "1", "9", ""};
const Count never_read{reader_section, "reader.never", "1", "1", "9", ""};

TEST(Settings, AKeyIsReadWhetherItIsGivenOrHasItsDefault) {
  const Settings settings = Settings{{"reader.early", "2"}, {"reader.never", "2"}}.watched();
  EXPECT_EQ(read_early(settings) + read_late(settings), 3U);
  EXPECT_EQ(*settings.keys_read(), (Settings::Keys{"reader.early", "reader.late"}));
}

TEST(Settings, AKeyIsReadEvenWithoutItsParameter) {
  const Settings settings = Settings{{"reader.early", "2"}}.watched();
  EXPECT_EQ(settings.at("reader.early"), "2");
  EXPECT_EQ(*settings.keys_read(), Settings::Keys{"reader.early"});
}

TEST(Settings, ACopySharesTheNotesUnlessItIsUnwatchedOrWatchedAnew) {
  const Settings settings = Settings{{"reader.never", "2"}}.watched();
  Settings changed = settings;
  changed["reader.early"] = "3";
  EXPECT_EQ(read_early(changed), 3U);
  EXPECT_EQ(never_read(settings.unwatched()), 2U);
  EXPECT_EQ(never_read(settings.watched()), 2U);
  EXPECT_EQ(*settings.keys_read(), Settings::Keys{"reader.early"});
}

// Reads one key as it is made, and one from its own copy of the settings during the run.
class Reader final : public Unit {
 public:
  explicit Reader(const Settings& settings) : settings_(settings), delay_(read_early(settings)) {}

 private:
  void on_start() override { set_timer({}, delay_); }
  void on_timer(Timer /*timer*/) override {
    read_late(settings_);
    announce(Milestone::finished);
  }
  void on_message(Port /*port*/, Message& /*message*/) override {}
  void serialize_state(Archive& /*archive*/) override {}

  const Settings settings_;
  const Time delay_;
};

const bool registered = register_unit<Reader>("Reader", "", {}, {&reader_section});

TEST(Settings, TheOutcomeNamesWhatWasReadAtAnyTimeEvenBeforeACheckpoint) {
  EmbeddedHost host({{{"conductor", "Conductor", {}}, {"it", "Reader", {{"reader.never", "2"}}}},
                     {{{"conductor", "front_end0"}, {"it", "control"}, "5ns"}}});
  host.advance(1);
  host.reload_units();
  const Settings::Keys read = host.run().keys_read;
  EXPECT_EQ(read.count("conductor.probe_interval"), 1U);
  EXPECT_EQ(read.count("reader.early"), 1U);
  EXPECT_EQ(read.count("reader.late"), 1U);
  EXPECT_EQ(read.count("reader.never"), 0U);
}

}  // namespace
}  // namespace secnvm::test
