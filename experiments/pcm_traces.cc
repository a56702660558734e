// Plays synthetic traces into the write-pending queue and the PCM device alone, and prints
// bandwidth, read latency, row hits and energy. Given a folder, it also writes the traces there,
// for NVMain to play. See docs/architecture.md.
//
//   pcm_traces [FOLDER] [KEY=VALUE]...
//
// Requests enter in order, one a clock at most, and wait while 32 reads are outstanding. As in
// NVMain, 32 waiting writes start a burst of 16, during which no write enters.
//
// NVMain (commit ad28c0c) played the files by the same rules, with its stock configuration and
// CPUFreq equal to CLK. For SecPM's device it had CLK=800 RANKS=2 BANKS=8 tRCD=39 tCAS=12 tCWD=11
// tRAW=40 tWTR=6 tWR=240 tWP=0. Both devices had INTERCONNECT=OnChipBus, since the stock bus adds
// 10 clocks to each read, and StarvationThreshold=1000000, since the stock 4 leaves a row after
// four hits even for a younger request. It gave:
//
//                                         SecPM's device              its stock PCM
//                                 GB/s  read ns  hits, %     GB/s  read ns  hits, %
//   stream-read-light             0.64     23.2     96.9     0.32     19.8     96.9
//   stream-read-saturating        9.77      210     96.9     4.64      441     96.9
//   random-read-light             0.64     71.9      0.0     0.32      145      0.0
//   random-read-saturating        9.73      210      0.0     1.81     1132      0.0
//   stream-write-light            0.64              96.9     0.32              96.9
//   stream-write-saturating       3.78              96.9     0.40              96.9
//   random-write-light            0.64               0.0     0.32               0.0
//   random-write-saturating       2.25               0.0     0.82               0.0
//   stream-mixed-light            0.64     32.9     96.5     0.32      161     95.7
//   stream-mixed-saturating       6.01      486     96.4     1.07     2792     95.6
//   random-mixed-light            0.64     91.6      0.0     0.32      205      0.0
//   random-mixed-saturating       4.83      610      0.0     1.30     2283      0.0
//
// Three of our read latencies are more than 10% away:
// - stream-read-light, stock: NVMain takes a clock, 2.5 ns, to move a request to its bank.
// - stream-mixed-light, stock: NVMain sends a row's next write while the last pulse ends, so a
//   write takes 160 ns and not 170. A read's mean wait grows with the square of a burst's length.
// - random-mixed-saturating, SecPM's: NVMain lets a read wait for any number of bursts, and commits
//   a busy bank to its next request.
#include <cstdio>
#include <fstream>

#include "command_line.h"
#include "device_traces.h"
#include "front_end/statistics.h"
#include "hosts/embedded/embedded_host.h"
#include "kernel/machine.h"
#include "nvm/parameters.h"
#include "write_pending_queue/declarations.h"

namespace secnvm {
namespace {

constexpr uint64_t memory_blocks = uint64_t{1} << 26;  // 4 GiB
constexpr std::array<Pattern, 6> patterns = {{{"stream-read", false, 0},
                                              {"random-read", true, 0},
                                              {"stream-write", false, 3},
                                              {"random-write", true, 3},
                                              {"stream-mixed", false, 1},
                                              {"random-mixed", true, 1}}};
constexpr std::array<Load, 2> loads = {{{"light", 80}, {"saturating", 0}}};

// NVMain's stock queues: 32 reads, and 32 writes that drain to 16.
constexpr uint64_t most_reads = 32;
constexpr uint64_t most_waiting_writes = 32;
constexpr uint64_t writes_left_by_a_drain = 16;

Section section;
const Count trace_length{section, "blocks", "100000", "100", "100000000", "In each trace."};
const Count pattern_index{section, "pattern", "0", "0", "5", "Which of the patterns."};
const Count load_index{section, "load", "0", "0", "1", "Which of the loads."};
const Statistic read_time = section.sum("player.read_ps", "ps", "Reads' latencies, added up.");
const Statistic answers = section.sum("player.answers", "blocks", "Blocks moved by then.");

std::vector<Access> trace_for(const Settings& settings) {
  return make_trace(patterns.at(pattern_index(settings)), loads.at(load_index(settings)),
                    trace_length(settings), memory_blocks);
}

// Accesses enter in order, one a clock at most. It also sits on the bus, to count the writes that
// wait: NVMain takes none from when its queue is full until the drain is over.
class Player final : public Unit {
 public:
  explicit Player(const Settings& settings)
      : trace_(trace_for(settings)), clock_(core_frequency(settings).cycles(1)) {}

 private:
  static constexpr Port lane_port{1}, reader_port{2}, queue_port{3}, nvm_port{4};

  void on_start() override { announce(Milestone::warmed_up); }
  void on_phase(Phase phase) override {
    draining_ = phase == Phase::drain;
    start_ = now();
    play();
  }
  void on_timer(Timer /*timer*/) override {
    sleeping_ = false;
    play();
  }

  void on_message(Port port, Message& message) override {
    dispatch(
        message, [&](DeviceRead& read) { send(nvm_port, read); },
        [&](DeviceWrite& write) {
          if (--waiting_writes_ <= writes_left_by_a_drain) takes_writes_ = true;
          send(nvm_port, write);
        },
        [&](BankGeometry& geometry) { send(queue_port, geometry); },
        [&](BankReady& ready) { send(queue_port, ready); },
        [&](BlockWritten& written) {
          answered();
          send(queue_port, written);
        },
        [&](BlockData& data) {
          if (port.kind == nvm_port.kind) return send(queue_port, data);
          --reads_;
          tally().add(read_time, now() - Time(data.ticket));
          answered();
        });
    play();
  }

  void answered() {
    note_progress();
    if (draining_) return;
    tally().add(answers);
    tally().raise(front_end_statistics::time, (now() - start_).count());
  }

  void play() {
    if (sleeping_ || next_ == trace_.size()) return;
    const Access& access = trace_[next_];
    if (const Time due = start_ + access.clock * clock_; due > now()) return sleep(due - now());
    if (access.is_write ? !takes_writes_ : reads_ == most_reads) return;
    if (access.is_write) {
      takes_writes_ = ++waiting_writes_ < most_waiting_writes;
      Commit commit;
      commit.write(access.block, BlockKind::data, Block(64));
      send(lane_port, std::move(commit));
    } else {
      ++reads_;
      send(reader_port, BlockRead{static_cast<Ticket>(now().count()), access.block});
    }
    if (++next_ == trace_.size()) announce(Milestone::finished);
    sleep(clock_);
  }

  void sleep(Time time) {
    sleeping_ = true;
    set_timer({}, time);
  }

  void serialize_state(Archive& archive) override {
    archive(next_, start_, sleeping_, draining_, reads_, waiting_writes_, takes_writes_);
  }

  const std::vector<Access> trace_;
  const Time clock_;

  size_t next_ = 0;
  Time start_{};
  bool sleeping_ = false;
  bool draining_ = false;
  uint64_t reads_ = 0;
  uint64_t waiting_writes_ = 0;
  bool takes_writes_ = true;
};

void write_trace(const std::vector<Access>& trace, const std::string& path) {
  std::ofstream file(path);
  for (const Access& access : trace) {
    file << access.clock << (access.is_write ? " W " : " R ")
         << hexadecimal(64 * access.block.value) << ' ' << std::string(128, '0') << " 0\n";
  }
  if (!file.flush()) throw InputError("cannot write " + in_quotes(path));
}

void play(const Settings& settings, const std::string& name) {
  const Graph graph{{{"conductor", "Conductor", settings},
                     {"player", "Player", settings},
                     {"queue", "WritePendingQueue", settings},
                     {"device", "Nvm", settings}},
                    {{{"conductor", "front_end0"}, {"player", "control"}, "1ps"},
                     {{"conductor", "unit0"}, {"queue", "control"}, "1ps"},
                     {{"conductor", "unit1"}, {"device", "control"}, "1ps"},
                     {{"player", "lane"}, {"queue", "lane"}, "1ps"},
                     {{"player", "reader"}, {"queue", "reader0"}, "1ps"},
                     {{"player", "queue"}, {"queue", "nvm"}, "1ps"},
                     {{"player", "nvm"}, {"device", "queue"}, "1ps"}}};
  const Outcome outcome = EmbeddedHost(graph).run();
  if (outcome.status != Outcome::Status::finished) throw InputError(outcome.message);
  const auto of = [&](const char* statistic) {
    return static_cast<double>(std::get<uint64_t>(outcome.statistics.at(statistic)));
  };
  const double reads = of("nvm.reads.total");
  std::printf(
      "%-24s %8.3f %10.1f %8.1f", name.c_str(), 64'000 * of("player.answers") / of("time_ps"),
      of("player.read_ps") / 1000 / std::max(reads, 1.0),
      100 * (of("nvm.row_hits") + of("nvm.write_row_hits")) / (reads + of("nvm.writes.total")));
  print_energy(outcome.statistics, trace_length(settings));
}

void play_all(const std::vector<std::string>& words) {
  constexpr auto one = PortSpec::Links::one;
  register_unit<Player>(
      "Player", "", {{"lane", one, ""}, {"reader", one, ""}, {"queue", one, ""}, {"nvm", one, ""}},
      {&machine_section, &section});
  std::vector<std::string> keys = {trace_length.key(), core_frequency.key(), wpq::burst_holds.key(),
                                   wpq::row_hit_cap.key()};
  for (const Parameter* parameter : nvm::section.parameters()) keys.push_back(parameter->key());
  // A burst begins at 32 waiting entries and leaves 16. The others are for writes under way.
  auto [folder, settings] = read_command_line(words, keys,
                                              {{"block_bytes", "64"},
                                               {"core.frequency", "400MHz"},
                                               {"wpq.entries", "200"},
                                               {"wpq.merge", "false"},
                                               {"wpq.drain_threshold", "15.5%"},
                                               {"wpq.low_watermark", "52%"}});

  std::printf("%-24s %8s %10s %8s%s\n", "trace", "GB/s", "read ns", "hits, %", energy_headings);
  for (size_t pattern = 0; pattern < patterns.size(); ++pattern) {
    for (size_t load = 0; load < loads.size(); ++load) {
      settings[pattern_index.key()] = std::to_string(pattern);
      settings[load_index.key()] = std::to_string(load);
      const std::string name = std::string(patterns[pattern].name) + "-" + loads[load].name;
      if (!folder.empty()) write_trace(trace_for(settings), folder + name);
      play(settings, name);
    }
  }
}

}  // namespace
}  // namespace secnvm

int main(int argc, char** argv) try {
  secnvm::play_all({argv + 1, argv + argc});
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "pcm_traces: %s\n", error.what());
  return 2;
}
