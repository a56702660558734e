#include "traces/checked_fields.h"
#include "traces/read_trace.h"

namespace secnvm {
namespace {

TEST(NativeTrace, ReadsEveryOperation) {
  EXPECT_EQ(
      read_trace("# a comment\nN 12\nR 0x1000\nR 0x8 4\nW 0x10\nW 0x1040 2 00ff\nF 0x1040\nS\n"),
      "N 12; R 0x1000 8; R 0x8 4; W 0x10 8; W 0x1040 2 0x0 0xff; F 0x1040; S; ");
}

TEST(NativeTrace, ReadsTheSameHoweverItWasSaved) {
  for (const char* text :
       {"W 0xab 1 cd\nS", "W 0xab 1 cd\r\nS\r\n", "W 0xab 1 cd\rS\r",
        "\xef\xbb\xbfW 0xab 1 cd\nS\n", "w 0XAB 1 CD\ns\n", "\n \n\tW\t0xab\t1\tcd \n\nS\n\n",
        "W,0xab,1,cd\nS,,,\n,,,\n", "W; 0xab; 0x1; 0xcd # why\nS# so\n"}) {
    EXPECT_EQ(read_trace(text), "W 0xab 1 0xcd; S; ") << text;
  }
}

TEST(NativeTrace, DataTakesExactlyTheHexadecimalDigits) {
  for (int code = 0; code < 256; ++code) {
    const std::string digits(34, static_cast<char>(code));
    std::array<uint8_t, 17> data{};
    if (std::isxdigit(code) == 0) {
      EXPECT_THROW(read_data(digits.substr(2), 16, data.data()), BadRecord) << code;
      continue;
    }
    read_data(digits, data.size(), data.data());
    for (const uint8_t byte : data) EXPECT_EQ(byte, std::stoi(digits.substr(0, 2), nullptr, 16));
  }
}

TEST(NativeTrace, ComputeAddsUpWithoutWrappingAround) {
  EXPECT_EQ(read_trace("N 1\nN 0\nN 2\nN 4294967295"), "N 3; N 4294967295; ");
}

TEST(NativeTrace, ABadLineIsNamedWithItsCause) {
  const std::map<std::string, std::string> causes = {
      {"X 0x10", "unknown operation 'X'"},
      {"READ 0x10", "unknown operation 'READ'"},
      {"R", "is missing"},
      {"R 4096", "hexadecimal after 0x"},
      {"R 0xfg", "'0xfg' is no address"},
      {"R 0x-1", "is no address"},
      {"R 0x10000000000000000", "is no address"},
      {"R 0x10 0", "from 1 to 4096"},
      {"R 0x10 4097", "from 1 to 4096"},
      {"R 0x10 1 ff", "unexpected 'ff'"},
      {"W 0x10 00000010", "looks like data"},
      {"W 0x10 2 ff", "needs 4 hexadecimal digits"},
      {"W 0x10 1 zz", "needs 2 hexadecimal digits"},
      {"N -1", "number of instructions"},
      {"N 4294967296", "from 0 to 4294967295"},
      {"N 1,000", "unexpected '000'"},
      {"S 0x10", "unexpected '0x10'"},
  };
  for (const auto& [line, cause] : causes) {
    const std::string message = read_trace("# first\r\n\r\nS\r\n" + line + "\r\n");
    EXPECT_TRUE(mentions(message, "trace 'FILE', line 4: "));
    EXPECT_TRUE(mentions(message, cause));
  }
}

TEST(NativeTrace, AnAccessEndsWithinTheCapacity) {
  const Settings settings = {{"nvm.capacity", "1MiB"}};
  EXPECT_EQ(read_trace("R 0xffff8\nF 0xfffff", settings), "R 0xffff8 8; F 0xfffff; ");
  for (const char* line : {"R 0xffff9", "F 0x100000", "W 0xffffffffffffffff"}) {
    EXPECT_TRUE(mentions(read_trace(line, settings), "beyond nvm.capacity = 1MiB"));
  }
}

TEST(NativeTrace, WarmUpEndsAfterSoManyOperations) {
  const TraceFile file("N 5\nR 0x0\nN 5\nS\nN 5\nS");
  Trace trace({{"trace.warmup", "2"}}, file.path(), {});
  EXPECT_TRUE(trace.warming_up());
  Batch batch;
  trace.next(batch);
  EXPECT_FALSE(trace.warming_up());
  EXPECT_EQ(operations_of(trace), "N 5; S; ");
}

TEST(NativeTrace, WarmUpMustLeaveSomethingToMeasure) {
  for (const char* warmup : {"2", "3"}) {
    EXPECT_TRUE(mentions(read_trace("S\nS", {{"trace.warmup", warmup}}), "nothing to measure"));
  }
}

}  // namespace
}  // namespace secnvm
