// The PCM device: tRCD 150, tCL 15, tCWD 13, tWR 500, tFAW 50 and tWTR 7.5 ns, and 10 ns on the bus
// for a block of 128 bytes. Neighbouring blocks lie in different banks.
#include "controller/pencil.h"
#include "hosts/embedded/embedded_host.h"
#include "kernel/unit_type.h"

namespace secnvm::test {
namespace {

Settings one_rank(uint64_t banks) { return with("nvm.ranks", 1) + with("nvm.banks", banks); }

TEST(Nvm, ARowMissReadsTheArrayFirst) {
  EXPECT_NEAR(time_of(with("block_bytes", 64), {read(0)}), 150 + 15 + 5, link_slack_ns);
  EXPECT_NEAR(time_of(with("block_bytes", 128), {read(0)}), 150 + 15 + 10, link_slack_ns);
  EXPECT_NEAR(time_of(with("block_bytes", 256), {read(0)}), 150 + 15 + 20, link_slack_ns);
}

TEST(Nvm, ARowOfEightBlocksStaysOpen) {
  EXPECT_NEAR(time_of(one_bank, {read(7)}, {read(0)}), 15 + 10, link_slack_ns);
  EXPECT_NEAR(time_of(one_bank, {read(8)}, {read(0)}), 150 + 15 + 10, link_slack_ns);
  EXPECT_EQ(run(one_bank, sweep(read, 16))["nvm.row_hits"], 14U);
}

TEST(Nvm, AReadPassesWaitingWritesButNotOneThatHasBegun) {
  EXPECT_NEAR(time_of(one_bank + no_coalescing, {read(100)}, sweep(write, 3)), 523 + 175,
              link_slack_ns);
}

TEST(Nvm, BanksReadSideBySideAndShareTheBus) {
  EXPECT_NEAR(time_of(one_rank(4), sweep(read, 4)), 165 + 4 * 10, link_slack_ns);
  EXPECT_NEAR(time_of(one_bank, sweep(read, 4, 8)), 4 * 165 + 10, link_slack_ns);
}

TEST(Nvm, BanksSetTheWriteBandwidth) {
  // In a queue of four, the eighth write commits when the fourth has been written.
  const Settings queue = no_coalescing + with("wpq.entries", 4);
  EXPECT_NEAR(time_of(queue + one_rank(4), sweep(write, 8)), 13 + 4 * 10 + 500, link_slack_ns);
  EXPECT_NEAR(time_of(queue + one_bank, sweep(write, 8)), 4 * 523, link_slack_ns);
}

TEST(Nvm, ARankOpensFourRowsInAWindow) {
  const Settings free_bus = with("nvm.t_burst", "0ns");
  EXPECT_NEAR(time_of(free_bus + one_rank(16), sweep(read, 4)), 165, link_slack_ns);
  EXPECT_NEAR(time_of(free_bus + one_rank(16), sweep(read, 5)), 50 + 165, link_slack_ns);
  EXPECT_NEAR(time_of(free_bus + one_rank(16), sweep(read, 9)), 100 + 165, link_slack_ns);
  EXPECT_NEAR(time_of(free_bus + with("nvm.ranks", 2), sweep(read, 8)), 165, link_slack_ns);
}

TEST(Nvm, AReadWaitsAfterAWriteToItsOwnRank) {
  // The write's data ends at 23 ns. At 24 ns comes a read of the other bank's open row.
  const Script script = {write(1), pause(24), read(2)};
  const Settings two_ranks = with("nvm.ranks", 2) + with("nvm.banks", 1);
  EXPECT_NEAR(time_of(no_coalescing + one_rank(2), script, {read(0)}), 23 + 7.5 + 25,
              link_slack_ns);
  EXPECT_NEAR(time_of(no_coalescing + two_ranks, script, {read(0)}), 24 + 25, link_slack_ns);
}

TEST(Nvm, WearCountsTheWritesThatReachEachBlock) {
  const Script script = {write(0), write(0), write(1), write(0)};
  const Result result = run(no_coalescing, script);
  EXPECT_EQ(result["nvm.wear.blocks"], 2U);
  EXPECT_EQ(result["nvm.wear.max"], 3U);
  EXPECT_DOUBLE_EQ(result.ratio("nvm.wear.mean"), 2);
  EXPECT_EQ(run(insecure, script)["nvm.wear.max"], 1U);
}

TEST(Nvm, StrictPersistenceWearsTheCounterBlockMost) {
  EXPECT_EQ(run(anubis + no_coalescing, sweep(write, 20))["nvm.wear.max"], 20U);
}

// In the queue's place. It writes 1, 2 and 3 to one block, with two reads after each, all at once,
// and ends the run with what the six reads found.
class Overtaker final : public Unit {
 public:
  explicit Overtaker(const Settings& /*settings*/) {}

 private:
  static constexpr Port device_port{1};

  void on_start() override {
    for (Ticket ticket = 0; ticket < found_.size(); ticket += 2) {
      Block contents(128);
      contents.set_word(0, ticket / 2 + 1);
      send(device_port, BlockWrite{{5}, BlockKind::data, contents});
      send(device_port, BlockRead{ticket, {5}});
      send(device_port, BlockRead{ticket + 1, {5}});
    }
  }
  void on_message(Port /*port*/, Message& message) override {
    const auto* data = std::get_if<BlockData>(&message);
    if (data == nullptr) return;
    found_.at(data->ticket) = static_cast<char>('0' + data->contents.word(0));
    if (found_.find('?') == std::string::npos) finish({Outcome::Status::finished, found_, {}, {}});
  }
  void serialize_state(Archive& archive) override { archive(found_); }

  std::string found_ = "??????";
};

const bool registered =
    register_unit<Overtaker>("Overtaker", "", {{"nvm", PortSpec::Links::one, ""}}, {});

TEST(Nvm, AWaitingReadGetsTheBlockAsItWasOnArrival) {
  for (const char* device : {"Nvm", "Ddr4"}) {
    const Graph graph{{{"queue", "Overtaker", {}}, {"device", device, {}}},
                      {{{"queue", "nvm"}, {"device", "queue"}, "1ps"}}};
    EXPECT_EQ(EmbeddedHost(graph).run().message, "112233") << device;
  }
}

}  // namespace
}  // namespace secnvm::test
