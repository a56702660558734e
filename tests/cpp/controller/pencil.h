// Scripts, machines and views of a result whose numbers can be worked out by hand.
//
// By default a block has 128 bytes, a page 128 blocks, and a MAC block serves 8 data blocks.
#pragma once

#include "support/machines.h"

namespace secnvm::test {

inline constexpr uint64_t page = 128;

// Each link that a request crosses adds a picosecond, which the arithmetic leaves out.
inline constexpr double link_slack_ns = 0.05;

// Every block of every commit reaches the device.
inline const Settings no_coalescing = {{"wpq.drain_threshold", "0%"}, {"wpq.merge", "false"}};
inline const Settings one_bank = {{"nvm.ranks", "1"}, {"nvm.banks", "1"}};
// Any read takes 150 ns, and a few blocks do not meet in one bank. The number of banks is prime,
// because the tree's levels start powers of two apart.
inline const Settings flat_device = {{"nvm.read_latency", "0ns"},
                                     {"nvm.t_cl", "150ns"},
                                     {"nvm.t_burst", "0ns"},
                                     {"nvm.t_faw", "0ns"},
                                     {"nvm.ranks", "1"},
                                     {"nvm.banks", "1021"},
                                     {"nvm.mapping", "row-column-rank-bank-hashed"}};

inline Settings with(const std::string& key, const std::string& value) { return {{key, value}}; }
inline Settings with(const std::string& key, uint64_t value) {
  return with(key, std::to_string(value));
}

// Reads or writes of the blocks 0, stride, 2 × stride and so on.
inline Script sweep(Step (*request)(uint64_t), uint64_t count, uint64_t stride = 1) {
  Script script;
  for (uint64_t i = 0; i < count; ++i) script.push_back(request(i * stride));
  return script;
}

// Each request finds the controller idle.
inline Script one_at_a_time(const Script& requests) {
  Script script;
  for (const Step& step : requests) script.insert(script.end(), {step, wait(), pause(5000)});
  return script;
}

using Counts = std::map<std::string, uint64_t>;

// The counters named FAMILY.*, without the total and those that are zero.
inline Counts counts(const Result& result, const std::string& family) {
  Counts found;
  for (const auto& [name, value] : result.statistics) {
    if (name.rfind(family + ".", 0) != 0 || name == family + ".total") continue;
    if (result[name] > 0) found[name.substr(family.size() + 1)] = result[name];
  }
  return found;
}

inline double nanoseconds(const Result& result, const std::string& picoseconds) {
  return static_cast<double>(result[picoseconds]) / 1000;
}

// Nanoseconds until `script` is answered, if it starts when `before` has been.
inline double time_of(const Settings& settings, const Script& script, const Script& before = {}) {
  return nanoseconds(run(settings, before + Script{wait()} + script), "driver.time_ps") -
         nanoseconds(run(settings, before), "driver.time_ps");
}

}  // namespace secnvm::test
