// Running a script on a scheme. Each built-in scheme is a constant in support/shipped.h, with
// underscores for its hyphens: `scue_star`.
#pragma once

#include <gtest/gtest.h>

#include "hosts/embedded/embedded_host.h"
#include "support/driver.h"
#include "support/shipped.h"

namespace secnvm::test {

// The right side wins.
inline Settings operator+(const Settings& base, Settings changes) {
  changes.insert(base.begin(), base.end());
  return changes;
}

inline Script operator+(Script first, const Script& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

inline Script repeated(size_t times, const Script& script) {
  Script all;
  for (size_t i = 0; i < times; ++i) all = std::move(all) + script;
  return all;
}

inline Settings persisting(const std::string& how) {
  return {{"policy.counter_persistence", how}, {"policy.mac_persistence", how}};
}

inline const Settings lazy_tree = write_back + Settings{{"policy.reach", "lazy"}};
inline const Settings memoized = {{"policy.pad", "memoized"}};

struct Result : Outcome {
  uint64_t operator[](const std::string& counter) const {
    return std::get<uint64_t>(statistics.at(counter));
  }
  [[nodiscard]] double ratio(const std::string& name) const {
    return std::get<double>(statistics.at(name));
  }
};

inline void expect_healthy(const Result& result) {
  ASSERT_EQ(result.status, Outcome::Status::finished) << result.message;
  EXPECT_EQ(result["driver.wrong_reads"], 0U);
  EXPECT_EQ(result["driver.answers"], result["requests.reads"] + result["requests.writes"]);
  EXPECT_EQ(result["integrity.failures"], 0U) << result.warnings.front();
  EXPECT_EQ(result["pad.reuses"], 0U);
}

inline Result run_unchecked(const Settings& settings, const Script& script) {
  return {EmbeddedHost(driven_machine(settings, script)).run()};
}

// Every so often, each unit is replaced by one restored from its saved state.
inline Result run_with_reloads(const Settings& settings, const Script& script) {
  EmbeddedHost host(driven_machine(settings, script));
  for (uint64_t events = 1;; events += 13) {
    if (const std::optional<Outcome> outcome = host.advance(events)) return {*outcome};
    host.reload_units();
  }
}

inline Result run(const Settings& settings, const Script& script) {
  Result result = run_unchecked(settings, script);
  expect_healthy(result);
  return result;
}

}  // namespace secnvm::test
