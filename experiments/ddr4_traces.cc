// Plays synthetic traces into the DDR4 device alone, and prints latency and bandwidth. Given a
// folder, it also writes the traces there, for another simulator to play. See docs/ddr4.md.
//
//   ddr4_traces [FOLDER] [KEY=VALUE]...
#include <array>
#include <cstdio>
#include <fstream>
#include <set>

#include "command_line.h"
#include "device_traces.h"
#include "kernel/text.h"
#include "nvm/ddr4/controller.h"
#include "nvm/ddr4/parameters.h"

namespace secnvm::nvm::ddr4 {
namespace {

Section own_section;
const Count trace_length{own_section, "blocks", "100000", "100", "100000000", "In each trace."};

constexpr uint64_t memory_blocks = uint64_t{1} << 31;  // 128 GiB
constexpr size_t most_reads = 64;
constexpr size_t most_writes = 256;

constexpr std::array<Pattern, 4> patterns = {{{"stream", false, 0},
                                              {"random", true, 0},
                                              {"stream-mixed", false, 1},
                                              {"random-mixed", true, 1}}};
constexpr std::array<Load, 3> loads = {{{"low", 40}, {"medium", 10}, {"saturating", 0}}};

// The addresses are those after our mapping: row, rank, bank, bank group, column.
void write_trace(const std::vector<Access>& trace, const Geometry& geometry,
                 const std::string& path) {
  std::ofstream file(path);
  for (const Access& access : trace) {
    const auto [bank, row] = geometry.locate(access.block);
    const uint64_t column = access.block.value % geometry.blocks_per_row();
    const uint64_t block = (row * geometry.banks() + bank) * geometry.blocks_per_row() + column;
    file << "0x" << std::hex << 64 * block << (access.is_write ? " WRITE " : " READ ") << std::dec
         << access.clock << '\n';
  }
  if (!file.flush()) throw InputError("cannot write " + in_quotes(path));
}

// Accesses enter in order, one a clock at most, and wait while too many of their kind are out.
void play(const std::vector<Access>& trace, const Settings& settings, const std::string& name) {
  Statistics statistics;
  Controller controller(settings, statistics);
  const Time clock = Timings(settings).clock;
  std::multiset<Time> reads_ending;
  size_t entered = 0, reads_out = 0, writes_out = 0;
  Time last_read{};
  for (Time now{}; entered < trace.size() || reads_out > 0; now += clock) {
    while (const std::optional<Issued> issued = controller.issue_before(now)) {
      if (!issued->finished) continue;
      if (issued->finished->is_write) {
        --writes_out;
      } else {
        reads_ending.insert(last_read = issued->data_ends);
      }
    }
    reads_out -= reads_ending.erase(now);
    if (entered == trace.size()) continue;
    const Access& access = trace[entered];
    size_t& out = access.is_write ? writes_out : reads_out;
    if (access.clock * clock > now || out == (access.is_write ? most_writes : most_reads)) continue;
    ++out;
    controller.add(entered++, access.block, access.is_write, now);
  }
  const double bytes = 64.0 * static_cast<double>(trace.size() - writes_out);
  std::printf("%-24s %10.1f %8.2f\n", name.c_str(),
              std::get<double>(statistics.summary().at("ddr4.read_latency_ns")),
              bytes / std::chrono::duration<double, std::nano>(last_read).count());
}

void play_all(const std::vector<std::string>& words) {
  std::vector<std::string> keys = {trace_length.key()};
  for (const Parameter* parameter : section.parameters()) keys.push_back(parameter->key());
  const auto [folder, settings] = read_command_line(words, keys, {{"block_bytes", "64"}});
  const size_t length = trace_length(settings);

  std::printf("%-24s %10s %8s\n", "trace", "read ns", "GB/s");
  for (const Pattern& pattern : patterns) {
    for (const Load& load : loads) {
      const std::string name = std::string(pattern.name) + "-" + load.name;
      const std::vector<Access> trace = make_trace(pattern, load, length, memory_blocks);
      if (!folder.empty()) write_trace(trace, Geometry(settings), folder + name);
      play(trace, settings, name);
    }
  }
}

}  // namespace
}  // namespace secnvm::nvm::ddr4

int main(int argc, char** argv) try {
  secnvm::nvm::ddr4::play_all({argv + 1, argv + argc});
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "ddr4_traces: %s\n", error.what());
  return 2;
}
