// Faults put into a running machine. Without each, the same run recovers at every point.
#include "controller/pencil.h"
#include "explorer/saboteur.h"
#include "support/register_files.h"

namespace secnvm::test {
namespace {

const Settings small = {{"block_bytes", "64"},
                        {"counters.minor_bits", "3"},
                        {"pub.size", "128"},
                        {"wpq.entries", "12"},
                        {"pcb.share", "0%"}};

// Blocks of 30 pages, which wrap the PUB; an overflow; and the same pages again.
Script busy() {
  return one_at_a_time(sweep(write, 30, 64) + repeated(9, {write(1)}) + sweep(write, 30, 64));
}

// The check that the first failure names.
std::string caught_by(const Settings& scheme, const std::function<void(Graph&)>& alter) {
  EXPECT_TRUE(recovers_everywhere(RecordedRun(scheme + small, busy()).explore()));
  const Exploration found = RecordedRun(scheme + small, busy(), alter).explore();
  return found.failures.empty() ? "nothing" : found.failures.front().check;
}

std::string caught_by(const Settings& scheme, const std::function<void(Commit&)>& change) {
  return caught_by(scheme, sabotage("WritePendingQueue", changing_commits(change)));
}

template <class Part>
std::string losing(Part part, const Settings& scheme) {
  return caught_by(scheme, [=](Commit& commit) { drop(commit, part); });
}

bool has(const Commit& commit, Register::File wanted) {
  return std::any_of(commit.registers.begin(), commit.registers.end(),
                     [&](const RegisterWrite& write) { return write.target.file == wanted; });
}

TEST(SeededFault, AnEarlyAcknowledgement) {
  EXPECT_EQ(caught_by(anubis, acknowledge_early()), "value");
}

TEST(SeededFault, ALostStatusBit) {
  for (const auto bit : {&CounterAndMac<bool>::counter, &CounterAndMac<bool>::mac}) {
    const Fault fault = [=](Message message) {
      if (auto* partial = std::get_if<PartialCommit>(&message)) partial->update.status.*bit = false;
      return std::vector{message};
    };
    EXPECT_NE(caught_by(thoth, sabotage("PartialUpdateBuffer", fault)), "nothing");
  }
}

TEST(SeededFault, APubHeadThatMovesBeforeItsWriteBacks) {
  // Each write-back is held until the next write.
  std::vector<Message> held;
  const Fault fault = [&](const Message& message) {
    if (std::holds_alternative<BlocksPersisted>(message)) return std::vector{message};
    held.push_back(message);
    return std::holds_alternative<Commit>(message) ? std::vector<Message>()
                                                   : std::exchange(held, {});
  };
  EXPECT_EQ(caught_by(thoth, sabotage("PartialUpdateBuffer", fault)), "verification");
}

TEST(SeededFault, AVolatileCombiningBuffer) {
  EXPECT_EQ(losing(file::combining_buffer, thoth), "verification");
}

TEST(SeededFault, VolatilePubBounds) { EXPECT_EQ(losing(file::pub_bounds, thoth), "verification"); }

TEST(SeededFault, AVolatileSmallRoot) {
  EXPECT_EQ(losing(file::small_root, anubis), "verification");
}

TEST(SeededFault, AVolatileReencryptionStatus) {
  EXPECT_EQ(losing(file::reencryption, anubis), "verification");
}

TEST(SeededFault, AShadowTableThatIsNotWritten) {
  EXPECT_EQ(losing(BlockKind::shadow, anubis), "verification");
}

TEST(SeededFault, AVolatileRecoveryRoot) {
  EXPECT_EQ(losing(file::recovery_root, scue), "verification");
}

TEST(SeededFault, ABitmapOutsideTheAdrDomain) {
  EXPECT_EQ(losing(file::bitmap, scue_star), "verification");
}

TEST(SeededFault, AMarkOnTheParentThatComesOneCommitLate) {
  std::vector<BlockWrite> late;
  const auto change = [&](Commit& commit) {
    std::vector<BlockWrite> marks;
    std::copy_if(commit.blocks.begin(), commit.blocks.end(), std::back_inserter(marks),
                 [](const BlockWrite& write) { return write.kind == BlockKind::shadow; });
    drop(commit, BlockKind::shadow);
    for (const BlockWrite& mark : std::exchange(late, marks)) commit.blocks.push_back(mark);
  };
  EXPECT_EQ(caught_by(scue_agit, change), "verification");
}

TEST(SeededFault, ALeafThatPersistsWithoutItsHmac) {
  const auto change = [](Commit& commit) {
    for (BlockWrite& write : commit.blocks) {
      if (write.kind == BlockKind::counter) write.contents.set_word(7, 0);
    }
  };
  EXPECT_EQ(caught_by(scue, change), "verification");
}

TEST(SeededFault, AWrittenThroughLevelThatIsNot) {
  EXPECT_EQ(losing(BlockKind::tree, triad), "verification");
}

TEST(SeededFault, AnOverflowThatLeavesItsCounterBlockOnChip) {
  const auto change = [](Commit& commit) {
    if (has(commit, file::reencryption)) drop(commit, BlockKind::counter);
  };
  EXPECT_EQ(caught_by(thoth, change), "verification");
}

TEST(SeededFault, AStopLossThatNeverComes) {
  EXPECT_EQ(losing(BlockKind::counter, osiris), "verification");
}

TEST(SeededFault, LostCheckBits) {
  const auto change = [](Commit& commit) {
    for (BlockWrite& write : commit.blocks) write.co_located.check_bits = 0;
  };
  EXPECT_EQ(caught_by(anubis_ecc, change), "verification");
}

TEST(SeededFault, ATornCommit) {
  const Fault fault = [](Message message) {
    Commit rest = std::get<Commit>(message);
    Commit macs;
    for (const BlockWrite& write : rest.blocks) {
      if (write.kind == BlockKind::mac) macs.blocks.push_back(write);
    }
    drop(rest, BlockKind::mac);
    macs.ticket = std::exchange(rest.ticket, {});
    return std::vector<Message>{rest, macs};
  };
  EXPECT_EQ(caught_by(anubis, sabotage("WritePendingQueue", fault)), "verification");
}

TEST(SeededFault, ACounterThatGoesBackUnnoticed) {
  // Without a MAC or a tree, only the explorer's own record of counters can tell.
  EXPECT_EQ(losing(BlockKind::counter, encrypted + persisting("write-through")), "counter");
}

// PLP's Table I: the second of two writes to a block persists without one part of its tuple.
class TupleWithout : public testing::Test {
 protected:
  using Words = std::vector<std::string>;

  template <class Part>
  static CrashFailure failure(Part part) {
    unsigned commits = 0;
    const Fault fault = changing_commits([&](Commit& commit) {
      if (++commits == 2) drop(commit, part);
    });
    const RecordedRun run(write_back + persisting("write-through"), {write(5), wait(), write(5)},
                          sabotage("WritePendingQueue", fault));
    return run.crash_at_the_end().failure.value_or(CrashFailure());
  }
};

TEST_F(TupleWithout, TheRoot) {
  const CrashFailure found = failure(file::root);
  EXPECT_EQ(found.symptoms, Words{"tree failure"});
  EXPECT_EQ(found.stale, Words{"root"});
}

TEST_F(TupleWithout, TheMac) {
  const CrashFailure found = failure(BlockKind::mac);
  EXPECT_EQ(found.symptoms, Words{"MAC failure"});
  EXPECT_EQ(found.stale, Words{"MAC"});
}

TEST_F(TupleWithout, TheCounter) {
  const CrashFailure found = failure(BlockKind::counter);
  EXPECT_EQ(found.symptoms, (Words{"wrong plaintext", "MAC failure", "tree failure"}));
  EXPECT_EQ(found.stale, Words{"counter"});
}

TEST_F(TupleWithout, TheCiphertext) {
  const CrashFailure found = failure(BlockKind::data);
  EXPECT_EQ(found.symptoms, (Words{"wrong plaintext", "MAC failure"}));
  EXPECT_EQ(found.stale, Words{"ciphertext"});
  EXPECT_EQ(found.address.value_or(Address()).value, 5U * 128);
}

}  // namespace
}  // namespace secnvm::test
