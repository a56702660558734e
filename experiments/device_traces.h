// Synthetic traces of 64-byte blocks, for a device alone.
#pragma once

#include <array>
#include <cstdio>
#include <vector>

#include "kernel/random.h"
#include "kernel/statistics.h"
#include "kernel/types.h"

namespace secnvm {

struct Pattern {
  const char* name;
  bool is_random;
  uint64_t write_thirds;
};

struct Load {
  const char* name;
  uint64_t mean_gap;  // In clocks. The bus carries a block in four.
};

struct Access {
  uint64_t clock = 0;
  BlockNumber block;
  bool is_write = false;
};

inline std::vector<Access> make_trace(const Pattern& pattern, const Load& load, size_t length,
                                      uint64_t memory_blocks) {
  Random random(1);
  // Reads and writes each have a stream of their own.
  std::array<uint64_t, 2> streams = {random.below(memory_blocks / 2),
                                     random.below(memory_blocks / 2)};
  std::vector<Access> trace(length);
  uint64_t clock = 0;
  for (Access& access : trace) {
    access.clock = clock += random.below(2 * load.mean_gap + 1);
    access.is_write = pattern.write_thirds > 0 && random.below(3) < pattern.write_thirds;
    access.block = {pattern.is_random ? random.below(memory_blocks) : streams[access.is_write]++};
  }
  return trace;
}

inline constexpr const char* energy_headings = "  dynamic nJ  background nJ";

// Ends a trace's row with the device's energy for each block. Refresh is background.
//
// With blocks=20000, and otherwise by the method of the comparisons of timing, these are the
// nanojoules for each block: the other simulator's total, and then the sum of our two columns.
//
//   NVMain's PCM  light        saturating     DRAMsim3       low          medium     saturating
//   stream read   7.14 / 7.14  0.505 / 0.496  stream         184.8/184.8  49.8/49.9  24.0/24.0
//   random read   7.29 / 7.20  1.44 / 1.31    random         222.6/222.6  64.4/64.5  37.1/35.0
//   stream write  50.3 / 48.7  49.0 / 47.7    stream, mixed  188.0/188.0  50.4/50.5  24.5/24.6
//   random write  50.6 / 48.9  46.2 / 44.5    random, mixed  224.0/224.0  64.6/64.6  41.5/40.3
//   stream mixed  21.5 / 21.0  16.6 / 16.2
//   random mixed  21.8 / 21.2  16.4 / 15.7
//
// The prices are theirs, so this tests what is counted, and says nothing of real chips. NVMain's
// totalEnergy has Erd, Eopenrd and Ewr twice, which is most of the widest gap. It charges standby
// for each clock, so a device at 800 MHz needs nvm.standby_power=72.072mW. DRAMsim3 reports volts
// times milliamperes times clocks, which were multiplied by its 0.625 ns.
inline void print_energy(const Summary& statistics, size_t blocks) {
  const auto of = [&](const std::string& part) {
    return std::get<double>(statistics.at("energy." + part + "_nj")) / static_cast<double>(blocks);
  };
  std::printf(" %11.4f %14.4f\n", of("read") + of("write") + of("activate"),
              of("standby") + of("refresh"));
}

}  // namespace secnvm
