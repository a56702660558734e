#include "warming/controller_walk.h"

#include "front_end/data_image.h"
#include "journal/record_file.h"
#include "kernel/assembly.h"
#include "kernel/warm_state.h"
#include "warming/materialiser.h"

namespace secnvm::warming {
namespace {

// Calls `visit` with each line that a core has stored to, and its bytes.
template <class Visit>
void for_each_line(const std::string& folder, uint64_t groups, size_t line_bytes, Visit visit) {
  for (uint64_t group = 0; group < groups; ++group) {
    LineTable lines;
    DataImage image(line_bytes);
    StateFile(folder, "lines", group).load(lines, image);
    for (LineId id = 0; id < lines.size(); ++id) {
      if (image.was_stored_to(id)) visit(lines[id], image.contents(id));
    }
  }
}

}  // namespace

ControllerWalk::ControllerWalk(const Settings& settings, const std::string& folder)
    : map_(settings) {
  const Assembling assembling(statistics_);
  for (uint64_t channel = 0; channel < map_.channels(); ++channel) {
    channels_.emplace_back(for_channel(settings, channel), statistics_);
    StateFile(folder, "walk", channel).load(channels_.back());
  }
  StateFile(folder, "counts", 0).load(statistics_);
}

void ControllerWalk::take(const Requests& requests) {
  const auto preload = [&](size_t at, auto what) {
    const Address address = requests[std::min(at, requests.size() - 1)].address();
    channels_[map_.channel_of(address)].tree().for_likely_misses(map_.block_of(address), what);
  };
  for (size_t at = 0; at < requests.size(); ++at) {
    preload(at + 4, std::mem_fn(&SparseBlocks::preload_place));
    preload(at + 2, std::mem_fn(&SparseBlocks::preload_bytes));
    const Request request = requests[at];
    ChannelWalk& channel = channels_[map_.channel_of(request.address())];
    const BlockNumber data = map_.block_of(request.address());
    request.is_write() ? channel.write(data) : channel.read(data);
  }
}

void ControllerWalk::come_to_rest() {
  for (ChannelWalk& channel : channels_) channel.finish_reencryptions();
}

double ControllerWalk::pub_turnovers() {
  if (channels_.front().tree().pub() == nullptr) return 0;
  double turnovers = 0;
  for (ChannelWalk& channel : channels_) {
    const pub::Fifo& fifo = channel.tree().pub()->fifo();
    turnovers += static_cast<double>(fifo.appended()) / static_cast<double>(fifo.threshold() + 1);
  }
  return turnovers / static_cast<double>(channels_.size());
}

uint64_t ControllerWalk::pages_written() const {
  uint64_t pages = 0;
  for (const ChannelWalk& channel : channels_) pages += channel.pages_written();
  return pages;
}

void ControllerWalk::save(const std::string& folder) {
  for (size_t channel = 0; channel < channels_.size(); ++channel) {
    StateFile(folder, "walk", channel).save(channels_[channel]);
  }
  StateFile(folder, "counts", 0).save(statistics_);
}

void ControllerWalk::hand_over(const std::string& folder, const HandOver& how) {
  const auto address_of = [&](const Line& line) {
    return Address{line.block.value * map_.block_bytes()};
  };
  if (how.to_empty_caches) {
    Requests dirty;
    for_each_line(folder, how.core_groups, map_.block_bytes(), [&](const Line& line, const Block&) {
      if (line.dirty_in != Line::none) dirty.emplace_back(address_of(line), true);
    });
    take(dirty);
  }
  std::deque<Materialiser> channels;
  for (ChannelWalk& walk : channels_) channels.emplace_back(walk, how.keeps_plaintext);
  // A line that is dirty has an older value in memory, which nothing will read. It gets the latest.
  for_each_line(
      folder, how.core_groups, map_.block_bytes(), [&](const Line& line, const Block& bytes) {
        channels[map_.channel_of(address_of(line))].put(map_.block_of(address_of(line)), bytes);
      });
  for (Materialiser& channel : channels) channel.save(folder);
}

}  // namespace secnvm::warming
