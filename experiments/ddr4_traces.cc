// Plays synthetic traces into the DDR4 device alone, and prints latency, bandwidth and energy.
// Given a folder, it also writes the traces there, for another simulator to play. See
// docs/architecture.md.
//
//   ddr4_traces [FOLDER] [KEY=VALUE]...
//
// Low load is 10% of the peak and medium 40%. Requests enter in order, one a clock at most, and
// wait while 64 reads or 256 writes are outstanding. Latency counts from entry, and a write is
// outstanding until its command issues.
//
// The manual's keys describe DRAMsim3's controller: open pages, a queue of 8 for each of 128 banks
// behind a write buffer of 256, and a drain when that is full, or holds more than 8 on an idle
// channel. It has no XOR mapping, so the files hold the addresses after ours. Its controller
// (commit 2981759) played them by the same rules, with DDR4_8Gb_x4_3200.ini and tCK=0.625, tRTRS=2,
// channel_size=131072 and trans_queue_size=256. It gave:
//
//                              read ns     GB/s
//   stream-low                    27.3     2.56
//   stream-medium                 33.1    10.23
//   stream-saturating            167.9    24.38
//   random-low                    50.2     2.55
//   random-medium                 57.9    10.21
//   random-saturating            189.3    21.62
//   stream-mixed-low              27.3     2.55
//   stream-mixed-medium           31.9    10.21
//   stream-mixed-saturating      227.2    23.70
//   random-mixed-low              50.7     2.55
//   random-mixed-medium           69.6    10.20
//   random-mixed-saturating      319.2    17.85
//
// DRAMsim3 takes a clock to move a request into its bank's queue. It takes the banks in rotation,
// so an activate can displace a burst and leave the bus idle. Under our default keys, the row
// timeout turns random conflicts into misses, and the bus turns around less often.
#include <array>
#include <cstdio>
#include <fstream>
#include <set>

#include "command_line.h"
#include "device_traces.h"
#include "front_end/statistics.h"
#include "kernel/text.h"
#include "nvm/ddr4/controller.h"
#include "nvm/ddr4/parameters.h"

namespace secnvm::nvm::ddr4 {
namespace {

Section own_section;
const Count trace_length{own_section, "blocks", "100000", "100", "100000000", "In each trace."};
const Text only_trace{own_section, "trace", "", "Such as random-mixed-low. Empty plays all."};

constexpr uint64_t memory_blocks = uint64_t{1} << 31;  // 128 GiB
constexpr size_t most_reads = 64;
constexpr size_t most_writes = 256;

constexpr std::array<Pattern, 4> patterns = {{{"stream", false, 0},
                                              {"random", true, 0},
                                              {"stream-mixed", false, 1},
                                              {"random-mixed", true, 1}}};
constexpr std::array<Load, 3> loads = {{{"low", 40}, {"medium", 10}, {"saturating", 0}}};

struct NamedTrace {
  std::string name;
  Pattern pattern;
  Load load;
};

std::vector<NamedTrace> chosen_traces(const Settings& settings) {
  const std::string only = only_trace(settings);
  std::vector<NamedTrace> chosen;
  std::vector<std::string> names;
  for (const Pattern& pattern : patterns) {
    for (const Load& load : loads) {
      const std::string& name = names.emplace_back(std::string(pattern.name) + "-" + load.name);
      if (only.empty() || only == name) chosen.push_back({name, pattern, load});
    }
  }
  if (chosen.empty()) only_trace.refuse(settings, "expected one of " + joined(names, ", "));
  return chosen;
}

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
  const size_t served = trace.size() - writes_out;
  const double bytes = 64.0 * static_cast<double>(served);
  std::printf("%-24s %9zu %10.1f %8.2f", name.c_str(), served,
              std::get<double>(statistics.summary().at("ddr4.read_latency_ns")),
              bytes / std::chrono::duration<double, std::nano>(last_read).count());
  statistics.raise(front_end_statistics::time, last_read.count());
  controller.report_background();
  print_energy(statistics.summary(), trace.size());
}

void play_all(const std::vector<std::string>& words) {
  std::vector<std::string> keys = {trace_length.key(), only_trace.key()};
  for (const Parameter* parameter : section.parameters()) keys.push_back(parameter->key());
  const auto [folder, settings] = read_command_line(words, keys, {{"block_bytes", "64"}});
  const size_t length = trace_length(settings);
  const auto traces = chosen_traces(settings);

  std::printf("%-24s %9s %10s %8s%s\n", "trace", "served", "read ns", "GB/s", energy_headings);
  for (const auto& [name, pattern, load] : traces) {
    const std::vector<Access> trace = make_trace(pattern, load, length, memory_blocks);
    if (!folder.empty()) write_trace(trace, Geometry(settings), folder + name);
    play(trace, settings, name);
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
