// Plays seeded streams of writes into one block of counters, and prints how often it overflows.
// Given a folder, it also writes the streams there, for another simulator to play: one byte for
// each write, the index of its counter. See docs/architecture.md.
//
//   counter_overflows [FOLDER] [KEY=VALUE]...
//
// uniform-N draws from N scattered counters, first-N means counters 0 to N - 1, and a sweep writes
// them in order. In zipf-128 the kth hottest has a weight of 1/k. The re-encrypted blocks include
// the one that was written.
//
// The same streams went into update_ctr_cls of gururaj-s/morphcounters (commit 6fe0f1a), with
// compression mode 8, counter design 14, tree design 8, and stubs for memory and the cache. An
// overflow is a write that made it issue any writes. Per million writes, it gave:
//
//                          overflows  re-encrypted     in a node
//   uniform-4                  15.25          1952          1952
//   uniform-16                  3.75           480           480
//   uniform-32                138.75         17760         17760
//   uniform-48               1989.25        141808        123456
//   uniform-64               3324.50        226352        224448
//   uniform-96               5783.50        383168        433696
//   uniform-128              5171.50        341856        385408
//   uniform-first-32          138.75         17760         17760
//   uniform-first-64         1279.50         94848        224448
//   sweep-first-64            122.00         15616        124864
//   sweep-first-96           1481.25        100720        190176
//   sweep-128                  58.50          7488             0
//   zipf-128                11695.50        833328        891648
//
// Our line fits in 448 bits. Four rules of theirs account for the whole difference:
// - Theirs has two bases in both forms, and a form for each set, so a compressed line's overflow
//   clears only the written set, and a full set can rebase while the other is empty (first-64).
// - It leaves 277 bits to the non-zero minors and not 256, and divides them among more than 64 too.
// - It lets a compressed minor of w bits reach 2^w, and ours 2^w - 1 (uniform-96).
// - Its widest minor has 14 bits, and ours 16 (uniform-4 and uniform-16).
//
// Their size test assumes a MAC of 56 bits, and we leave 64. Their tree nodes have one major and no
// bases, and every overflow rewrites all 128 children; we have one format at every level. The
// comparison covers neither timing, aged counters nor whole workloads.
#include <algorithm>
#include <array>
#include <cstdio>
#include <fstream>
#include <numeric>

#include "command_line.h"
#include "kernel/machine.h"
#include "kernel/random.h"
#include "kernel/text.h"
#include "policies/counters/counter_format.h"

namespace secnvm {
namespace {

Section section;
const Count stream_length{section, "writes", "4000000", "1", "1000000000", "In each stream."};

constexpr size_t counters = 128;

enum class Order { uniform, sweep, zipf };

struct Pattern {
  const char* name;
  Order order;
  size_t hot;      // How many counters are written.
  bool scattered;  // They are chosen at random, and not the first ones.
};
constexpr std::array<Pattern, 13> patterns = {{{"uniform-4", Order::uniform, 4, true},
                                               {"uniform-16", Order::uniform, 16, true},
                                               {"uniform-32", Order::uniform, 32, true},
                                               {"uniform-48", Order::uniform, 48, true},
                                               {"uniform-64", Order::uniform, 64, true},
                                               {"uniform-96", Order::uniform, 96, true},
                                               {"uniform-128", Order::uniform, 128, true},
                                               {"uniform-first-32", Order::uniform, 32, false},
                                               {"uniform-first-64", Order::uniform, 64, false},
                                               {"sweep-first-64", Order::sweep, 64, false},
                                               {"sweep-first-96", Order::sweep, 96, false},
                                               {"sweep-128", Order::sweep, 128, false},
                                               {"zipf-128", Order::zipf, 128, true}}};

using Stream = std::vector<uint8_t>;

Stream make_stream(const Pattern& pattern, size_t length) {
  Random random(1);
  std::array<uint8_t, counters> by_rank{};
  std::iota(by_rank.begin(), by_rank.end(), 0);
  for (size_t left = counters; pattern.scattered && left > 1; --left) {
    std::swap(by_rank[left - 1], by_rank[random.below(left)]);
  }
  std::vector<uint64_t> weights(pattern.hot);
  for (size_t rank = 0; rank < pattern.hot; ++rank) {
    weights[rank] = pattern.order == Order::zipf ? 1'000'000 / (rank + 1) : 1;
  }
  std::partial_sum(weights.begin(), weights.end(), weights.begin());

  Stream stream(length);
  for (size_t write = 0; write < length; ++write) {
    const uint64_t draw =
        pattern.order == Order::sweep ? write % pattern.hot : random.below(weights.back());
    stream[write] =
        by_rank[std::upper_bound(weights.begin(), weights.end(), draw) - weights.begin()];
  }
  return stream;
}

void write_stream(const Stream& stream, const std::string& path) {
  std::ofstream file(path, std::ios::binary);
  file.write(reinterpret_cast<const char*>(stream.data()), stream.size());
  if (!file.flush()) throw InputError("cannot write " + in_quotes(path));
}

// A format with fewer than 128 counters in a block gets several blocks.
void play(const Stream& stream, const CounterFormat& format, size_t bytes, const char* name) {
  const size_t slots = format.slots();
  std::vector<Block> blocks((counters + slots - 1) / slots, Block(bytes));
  uint64_t overflows = 0;
  uint64_t rewritten = 0;
  for (const size_t counter : stream) {
    Block& block = blocks[counter / slots];
    const Block before = block;
    if (!format.increment(block, counter % slots)) continue;
    ++overflows;
    for (size_t index = 0; index < slots; ++index) {
      if (format.value(block, index) != format.value(before, index)) ++rewritten;
    }
  }
  const double millions = stream.size() / 1e6;
  std::printf("%-18s %12.2f %14.0f\n", name, overflows / millions, rewritten / millions);
}

void play_all(const std::vector<std::string>& words) {
  const auto [folder, settings] =
      read_command_line(words, {"writes", "policy.counters", "block_bytes", "counters.minor_bits"},
                        {{"block_bytes", "64"}, {"policy.counters", "morphable"}});
  const size_t length = stream_length(settings);
  const std::unique_ptr<const CounterFormat> format = counter_format_axis.make(settings);
  if (!format) counter_format_axis.refuse(settings, "this experiment needs counters");
  const size_t bytes = AddressMap(settings).block_bytes();
  std::printf("%-18s %12s %14s\n", "per million writes", "overflows", "re-encrypted");
  for (const Pattern& pattern : patterns) {
    const Stream stream = make_stream(pattern, length);
    if (!folder.empty()) write_stream(stream, folder + pattern.name);
    play(stream, *format, bytes, pattern.name);
  }
}

}  // namespace
}  // namespace secnvm

int main(int argc, char** argv) try {
  secnvm::play_all({argv + 1, argv + argc});
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "counter_overflows: %s\n", error.what());
  return 2;
}
