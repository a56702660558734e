// What a journal holds, and how its reader answers a file that is not a whole journal.
#include "journal/journal.h"

#include <filesystem>

#include "controller/pencil.h"
#include "kernel/refusal.h"
#include "support/register_files.h"
#include "traces/trace_file.h"

namespace secnvm::test {
namespace {

std::vector<JournalEntry> entries_of(const std::string& path) {
  std::vector<JournalEntry> entries;
  JournalReader reader(path);
  while (std::optional<JournalEntry> entry = reader.next()) entries.push_back(*entry);
  return entries;
}

std::string refusal(const std::string& path) {
  return refusal_of([&] { entries_of(path); });
}

TEST(Journal, HoldsEachCommitWithItsTime) {
  const TraceFile file("");
  run(with("wpq.journal", file.path()) + with("block_bytes", 64), {write(3), pause(100), write(4)});
  EXPECT_EQ(JournalReader(file.path()).settings().at("block_bytes"), "64");
  const std::vector<JournalEntry> entries = entries_of(file.path());
  ASSERT_EQ(entries.size(), 2U);
  EXPECT_EQ((entries[1].time - entries[0].time).count(), 100'000);
  ASSERT_EQ(entries[1].commit.blocks.size(), 1U);
  EXPECT_EQ(entries[1].commit.blocks[0].block.value, 4U);
  EXPECT_TRUE(entries[1].commit.blocks[0].contents == value_of_step(2, 64));
}

TEST(Journal, AnAnubisWriteIsOneCommitOfCiphertextMetadataAndSmallRoot) {
  const TraceFile file("");
  run(anubis + with("wpq.journal", file.path()), {write(3)});
  const std::vector<JournalEntry> entries = entries_of(file.path());
  ASSERT_EQ(entries.size(), 1U);
  const Commit& commit = entries[0].commit;
  Counts kinds;
  for (const BlockWrite& written : commit.blocks) {
    ++kinds[name_of(written.kind)];
    EXPECT_TRUE(written.contents != value_of_step(0, 128));
  }
  EXPECT_EQ(kinds, (Counts{{"data", 1}, {"counter", 1}, {"mac", 1}, {"shadow", 1}}));
  ASSERT_EQ(commit.registers.size(), 1U);
  EXPECT_EQ(commit.registers[0].target.file, file::small_root);
  EXPECT_EQ(required(commit.pad).block.value, 3U);
  EXPECT_EQ(required(commit.pad).counter, 1U);
}

TEST(Journal, ACutAnywhereInACommitIsRefused) {
  const TraceFile file("");
  run(with("wpq.journal", file.path()), {write(3)});
  const uintmax_t whole = std::filesystem::file_size(file.path());
  // The commit is its block and a few words.
  for (uintmax_t missing = 1; missing < 128 + 16; ++missing) {
    std::filesystem::resize_file(file.path(), whole - missing);
    const std::string message = refusal(file.path());
    EXPECT_TRUE(mentions(message, file.path() + ", byte "));
    EXPECT_TRUE(mentions(message, "ends in the middle of a record"));
  }
}

TEST(Journal, AForeignFileIsRefused) {
  for (const std::string& contents :
       {std::string(), std::string("W 0x40\n"), std::string(500, 'x')}) {
    const TraceFile file(contents);
    EXPECT_EQ(refusal(file.path()), file.path() + " is not a secnvm journal");
  }
}

TEST(Journal, ANewerVersionIsRefused) {
  EXPECT_TRUE(mentions(refusal(TraceFile("secnvm journal 100\n").path()), "another version"));
}

TEST(Journal, AnAbsurdCountIsRefusedBeforeAnythingIsAllocated) {
  const TraceFile file("");
  run(with("wpq.journal", file.path()), {});
  std::ofstream(file.path(), std::ios::binary | std::ios::app) << std::string(16, '\x7f');
  EXPECT_TRUE(mentions(refusal(file.path()), "corrupt"));
}

TEST(Journal, APathThatCannotBeWrittenIsBadInput) {
  const TraceFile file("");
  const Result result = run_unchecked(with("wpq.journal", file.path() + "/journal"), {write(0)});
  EXPECT_EQ(result.status, Outcome::Status::bad_input);
  EXPECT_TRUE(mentions(result.message, "cannot write " + file.path()));
}

}  // namespace
}  // namespace secnvm::test
