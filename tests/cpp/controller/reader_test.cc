// One read, whose answers are handed in at chosen times. A pad takes 40 ns, and a MAC's check 10.
#include "encryption_engine/reader.h"

#include "controller/pencil.h"

namespace secnvm::test {
namespace {

// The Reader's unit, and that unit's host.
class Reading final : public Unit, Host {
 public:
  explicit Reading(const Settings& changes = {})
      : settings_(lazy_tree + with("aes.latency", "40ns") + with("hash.latency", "10ns") +
                  changes) {
    outgoing_ = &sent_;
    attach(*this, "reading");
    plaintext.set_word(0, 42);
    ciphertext = plaintext;
    mac_ = scheme_.encrypt(ciphertext, {0}, 1).mac;
    reader.add(0, {0}, engine::Requester{});
    reader.start(0);
  }

  // Gives the nanosecond of the response.
  int64_t answer_at(int counter_ns, int ciphertext_ns, int mac_ns) {
    Block counters(plaintext.size());
    scheme_.counters->format().try_raise(counters, 0, 1);
    now_ = std::chrono::nanoseconds(counter_ns);
    reader.receive(CounterValue{0, counters}, [](const engine::Read&) { return false; });
    now_ = std::chrono::nanoseconds(ciphertext_ns);
    reader.receive(BlockData{0, ciphertext});
    now_ = std::chrono::nanoseconds(mac_ns);
    reader.receive(MacValue{0, mac_});
    for (const auto& [time, timer] : timers_) {
      now_ = time;
      reader.expire(timer, [](const engine::Read&) {});
    }
    return responded_ / std::chrono::nanoseconds(1);
  }
  [[nodiscard]] const ReadResponse& response() const { return std::get<ReadResponse>(sent_); }

 private:
  void on_message(Port /*port*/, Message& /*message*/) override {}
  void serialize_state(Archive& /*archive*/) override {}
  [[nodiscard]] Time now() const override { return now_; }
  [[nodiscard]] size_t links(Port /*port*/) const override { return 1; }
  void send(Port /*port*/, Time /*delay*/) override { responded_ = now_; }
  void set_timer(Timer timer, Time delay) override { timers_.emplace(now_ + delay, timer); }
  void finish(Outcome /*outcome*/) override {}

  Settings settings_;
  Scheme scheme_{settings_};
  Mac mac_;
  Message sent_;
  Time now_{};
  Time responded_{};
  std::multimap<Time, Timer> timers_;

 public:
  engine::Reader reader{Outlet(*this), settings_, scheme_};
  Block plaintext{scheme_.layout.block_bytes()};
  Block ciphertext;
};

TEST(Reader, AnEarlyCounterHidesThePadBehindTheCiphertext) {
  Reading reading;
  EXPECT_EQ(reading.answer_at(0, 150, 150), 150 + 10);
  EXPECT_EQ(reading.response().data, reading.plaintext);
  EXPECT_FALSE(reading.response().alarmed);
}

TEST(Reader, ALatePadHidesTheCheckOfTheMac) {
  EXPECT_EQ(Reading().answer_at(150, 150, 150), 150 + 40);
}

TEST(Reader, OnlyUseBeforeVerifyDoesNotWaitForTheMac) {
  EXPECT_EQ(Reading().answer_at(0, 150, 300), 300 + 10);
  Reading early(with("engine.use_before_verify", "true"));
  EXPECT_EQ(early.answer_at(0, 150, 300), 150);
  EXPECT_EQ(early.response().data, early.plaintext);
}

TEST(Reader, AChangedCiphertextRaisesTheAlarm) {
  Reading reading;
  reading.ciphertext[0] ^= 1U;
  reading.answer_at(0, 150, 150);
  EXPECT_TRUE(reading.response().alarmed);
  Report report;
  reading.reader.report(report);
  EXPECT_EQ(reading.statistics()[engine::integrity_failures], 1U);
  EXPECT_EQ(reading.statistics()[engine::tree_failures], 0U);
}

}  // namespace
}  // namespace secnvm::test
