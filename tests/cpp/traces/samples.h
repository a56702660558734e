// A small trace in every format, and the operations that it stands for.
#pragma once

#include "files/little_endian.h"
#include "traces/read_trace.h"

namespace secnvm {

struct Sample {
  std::string format;
  std::string contents;
  std::string operations;
};

inline std::string prospero_record(uint64_t cycle, char letter, uint64_t address, uint32_t length) {
  std::string record;
  append_little_endian(record, cycle);
  record += letter;
  append_little_endian(record, address);
  append_little_endian(record, length);
  return record;
}

// Two stores, then four loads.
inline std::string champsim_record(const std::array<uint64_t, 6>& addresses) {
  std::string record;
  append_little_endian<uint64_t>(record, 0x400000);
  append_little_endian<uint64_t>(record, 0x0605040302010101);
  for (const uint64_t address : addresses) append_little_endian(record, address);
  return record;
}

inline std::vector<Sample> text_samples() {
  const std::string line_of_data = "a1" + std::string(126, '0');
  std::string bytes = " 0xa1";
  for (int i = 1; i < 64; ++i) bytes += " 0x0";
  return {
      {"native", "N 2\nR 0xa0\nW 0xb0 1 cd\nF 0xb0\nS\n",
       "N 2; R 0xa0 8; W 0xb0 1 0xcd; F 0xb0; S; "},
      {"lackey", "==7== Lackey\nI  400,3\n M 7ffa0,4\n", "R 0xfa0 4; +W 0xfa0 4; "},
      {"ramulator-cpu", "3 20480\n0 0x90a8 20544\n", "N 3; R 0x0 64; R 0x1080 64; +W 0x40 64; "},
      {"ramulator-dram", "0xa40 R\n0xb80 W\n0xc0\n", "R 0xa40 64; W 0xb80 64; R 0xc0 64; "},
      {"ramulator-load-store", "LD 0xa40\nST 128\n", "R 0xa40 64; W 0x80 64; "},
      {"dramsim", "0xA40 READ 30\n0x80 P_MEM_WR 34\n0xc0 IFETCH 34\n0x0 WRITE 2\n",
       "R 0xa40 64; N 3; W 0x80 64; R 0xc0 64; W 0x0 64; "},
      {"nvmain", "1 R 0xa58 0x00000000 0\n4 W 0x80 " + line_of_data + " 0\n",
       "R 0xa40 64; N 2; W 0x80 64" + bytes + "; "},
      {"nvmain", "NVMV1\n4 W 0x80 " + line_of_data + " " + std::string(128, 'f') + " 0\n",
       "W 0x80 64" + bytes + "; "},
      {"usimm", "5 R 0xa40 0x1048d64\n0 W 0x80\n", "N 5; R 0xa40 64; W 0x80 64; "},
      {"prospero", "7 r 4090 10\n9 W 16 4\n", "R 0xffa 6; +R 0x1000 4; N 1; W 0x10 4; "},
      {"pinatrace", "0x40a: R 0x7ffa8\n0x40e: W 0x503d\n#eof\n", "R 0xfa8 8; W 0x103d 3; "},
      {"pmemcheck",
       "==7== Command: a|b\nSTART|REGISTER_FILE;/a;b;0x5000;0x1000;0x0|STORE;0x503f;0xa1b2;0x2|"
       "TX.BEGIN|FLUSH;0x503f;0x2|FENCE|STORE;0x5000;0x0;0x10;main (a.c:1)|STOP\n==7== \n",
       "W 0x3f 2 0xb2 0xa1; F 0x0; F 0x40; S; W 0x0 16; "},
  };
}

inline std::vector<Sample> all_samples() {
  std::vector<Sample> samples = text_samples();
  samples.push_back({"prospero-binary",
                     prospero_record(7, 'r', 0x5010, 8) + prospero_record(10, 'W', 0x20, 4),
                     "R 0x10 8; N 2; W 0x1020 4; "});
  samples.push_back({"champsim",
                     champsim_record({}) + champsim_record({0, 0x9008, 0x5000, 0, 0, 0x5044}),
                     "N 1; R 0x0 8; +R 0x44 4; +W 0x1008 8; "});
  samples.push_back({"binary",
                     binary_trace_of({},
                                     [](TraceSink& sink) {
                                       const uint8_t byte = 7;
                                       sink.mark(RangeKind::stack, 0x100, 0x200);
                                       sink.instructions(9);
                                       sink.load(0x40, 24);
                                       sink.store(0x8, 1, &byte);
                                       sink.flush(0x8);
                                       sink.fence();
                                     }),
                     "N 8; R 0x40 24; +W 0x8 1 0x7; +F 0x8; +S; "});
  return samples;
}

}  // namespace secnvm
