#include "encryption_engine/admission.h"

#include <gtest/gtest.h>

namespace secnvm::test {
namespace {

using engine::Admission;

TEST(Admission, AReadBeyondTheLimitWaitsUntilOneRetires) {
  Admission admission(2, {});
  for (const Ticket ticket : {0, 1, 2}) admission.queue_read(ticket, {ticket});
  EXPECT_EQ(admission.admit_read(), 0U);
  EXPECT_EQ(admission.admit_read(), 1U);
  EXPECT_FALSE(admission.admit_read());
  EXPECT_EQ(admission.waiting(), 1U);
  admission.retire_read({1});
  EXPECT_EQ(admission.admit_read(), 2U);
}

TEST(Admission, AWriteBeyondTheLimitWaitsAndHoldsUpNoRead) {
  Admission admission(1, {/*persists=*/1});
  admission.queue_write(0, {0}, 0);
  admission.queue_write(1, {1}, 0);
  admission.queue_read(2, {2});
  EXPECT_EQ(admission.admit_write(), 0U);
  EXPECT_FALSE(admission.admit_write());
  EXPECT_EQ(admission.admit_read(), 2U);
  admission.retire_write(0, {0}, 0);
  EXPECT_EQ(admission.admit_write(), 1U);
}

TEST(Admission, AThirdEpochWaitsForAllOfTheFirst) {
  Admission admission(1, {/*persists=*/8, /*epochs=*/2});
  for (const Ticket ticket : {0, 1, 2, 3, 4}) admission.queue_write(ticket, {ticket}, ticket / 2);
  for (const Ticket ticket : {0, 1, 2, 3}) EXPECT_EQ(admission.admit_write(), ticket);
  admission.retire_write(0, {0}, 0);
  EXPECT_FALSE(admission.admit_write());
  admission.retire_write(1, {1}, 0);
  EXPECT_EQ(admission.admit_write(), 4U);
}

TEST(Admission, ABlocksNewestWriteIsKnownFromItsArrivalUntilItRetires) {
  Admission admission(1, {});
  admission.queue_write(0, {7}, 0);
  admission.queue_write(1, {7}, 0);
  EXPECT_EQ(admission.newest_write({7}), 1U);
  EXPECT_FALSE(admission.newest_write({8}));
  for (const Ticket ticket : {0, 1}) {
    EXPECT_EQ(admission.newest_write({7}), 1U);
    EXPECT_EQ(admission.admit_write(), ticket);
    admission.retire_write(ticket, {7}, 0);
  }
  EXPECT_FALSE(admission.newest_write({7}));
}

TEST(Admission, AWriteSeesAnOlderReadThatIsNotYetAdmitted) {
  Admission admission(1, {});
  admission.queue_read(0, {7});
  admission.queue_write(1, {7}, 0);
  EXPECT_TRUE(admission.has_reads({7}));
  admission.admit_read();
  admission.retire_read({7});
  EXPECT_FALSE(admission.has_reads({7}));
}

}  // namespace
}  // namespace secnvm::test
