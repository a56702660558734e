#include <sys/stat.h>

#include "files/line_reader.h"
#include "traces/read_trace.h"

namespace secnvm {
namespace {

using namespace std::string_literals;

TEST(TraceFiles, AMissingFileIsNamedWhole) {
  const std::string path = testing::TempDir() + std::string(200, 'x') + "/caf\xc3\xa9.trace";
  EXPECT_EQ(read_path(path), "trace 'FILE' cannot be read: No such file or directory");
}

TEST(TraceFiles, ADirectoryOrAPipeIsRefusedWithoutWaiting) {
  EXPECT_TRUE(mentions(read_path(testing::TempDir()), "is a directory"));
  const TraceFile file("");
  std::remove(file.path().c_str());
  ASSERT_EQ(mkfifo(file.path().c_str(), 0600), 0);
  EXPECT_TRUE(mentions(read_path(file.path()), "is a pipe"));
}

TEST(TraceFiles, WhatIsNoTextTraceIsToldApart) {
  const std::map<std::string, std::string> causes = {
      {"", "is empty"},
      {"\xef\xbb\xbf\n# nothing\n", "is empty but for"},
      {"\xff\xfeS\0\n\0"s, "UTF-16"},
      {"S\0\n\0"s, "UTF-16"},
      {"\x1f\x8b\x08\0"s, "gzip"},
      {"\177ELF\2\1\1\0\0\0"s, "is binary"},
      {"\nDear reader,", "line 2: 'Dear reader,' starts no known format"},
      {"S\n" + std::string(1 << 20, 'a'), "line 2: the line is longer than 65536 bytes"},
  };
  for (const auto& [contents, cause] : causes) EXPECT_TRUE(mentions(read_trace(contents), cause));
}

TEST(TraceFiles, AChosenFormatOverridesRecognition) {
  EXPECT_TRUE(
      mentions(read_trace("I  10,1", {{"trace.format", "native"}}), "unknown operation 'I'"));
}

TEST(TraceFiles, LinesAreWholeAcrossRefillsAndReloads) {
  constexpr uint64_t count = 50000;
  std::string contents = "\xef\xbb\xbf";
  for (uint64_t line = 1; line <= count; ++line) contents += std::to_string(line) + "\r\n";
  const TraceFile file(contents);
  LineReader reader(InputFile("trace", file.path()));
  for (uint64_t line = 1; line <= count; ++line) {
    ASSERT_EQ(reader.next(), std::to_string(line));
    ASSERT_EQ(reader.line_number(), line);
    if (line % 30000 != 0) continue;
    Archive saved;
    saved(reader);
    LineReader restored(InputFile("trace", file.path()));
    Archive(saved.take())(restored);
    reader = std::move(restored);
  }
  EXPECT_FALSE(reader.next());
}

}  // namespace
}  // namespace secnvm
