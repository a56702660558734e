// Where the latency goes. At 4 GHz a lookup takes 0.5 ns, and a pad or a hash 10 ns.
#include "controller/pencil.h"
#include "support/tiny_machines.h"

namespace secnvm::test {
namespace {

using Parts = std::map<std::string, double>;

// The statistics latency.REQUEST.*ENDING, by part.
Parts parts_of(const Result& result, const std::string& request, const std::string& ending) {
  const std::string start = "latency." + request + ".";
  Parts parts;
  for (const auto& [name, value] : result.statistics) {
    const size_t end = name.rfind(ending);
    if (name.rfind(start, 0) != 0 || end == std::string::npos) continue;
    parts[name.substr(start.size(), end - start.size())] =
        std::visit([](auto number) { return static_cast<double>(number); }, value);
  }
  return parts;
}

// A part that is not named takes no time.
void expect_means(const Settings& scheme, const Script& script, const std::string& request,
                  const Parts& expected) {
  Parts means = parts_of(run(scheme + flat_device, script), request, "_ns");
  for (const auto& [part, nanoseconds] : expected) means.at(part) -= nanoseconds;
  for (const auto& [part, error] : means) EXPECT_NEAR(error, 0, link_slack_ns) << part;
}

// Reading block 0 brings on chip all the metadata of blocks 0 to 7.
const Script warm_up = {read(0), wait()};

TEST(LatencyParts, AColdReadWaitsForItsMetadataAndThenItsPad) {
  expect_means(insecure, {read(0)}, "read", {{"data", 150}});
  expect_means(encrypted, {read(0)}, "read", {{"data", 150}, {"metadata", 0.5}, {"pad", 10}});
  // Ten lookups find the top node, which is hashed. The pad hides the MAC's check.
  expect_means(anubis, {read(0)}, "read", {{"data", 150}, {"metadata", 5 + 10}, {"pad", 10}});
}

TEST(LatencyParts, AWarmReadPaysOnlyForItsMacCheck) {
  expect_means(anubis, warm_up + Script{read(1)}, "read",
               {{"data", 150}, {"metadata", 15 / 2.0}, {"pad", 10 / 2.0}, {"mac_check", 10 / 2.0}});
}

TEST(LatencyParts, AReadThatIsUsedAtOnceWaitsForNoVerification) {
  expect_means(anubis + with("engine.use_before_verify", "true"), {read(0)}, "read",
               {{"data", 150}, {"metadata", 0.5}, {"pad", 10}});
}

TEST(LatencyParts, RequestsWaitForAdmission) {
  expect_means(insecure + with("engine.max_reads", 1), sweep(read, 2), "read",
               {{"admission", 150 / 2.0}, {"data", 150}});
  expect_means(encrypted + with("engine.max_writes", 1), warm_up + sweep(write, 2), "write",
               {{"admission", 10.5 / 2}, {"metadata", 0.5}, {"crypto", 10}});
}

TEST(LatencyParts, SerialTreeUpdatesWaitForEachOther) {
  expect_means(anubis, warm_up + sweep(write, 3), "write",
               {{"metadata", 0.5}, {"crypto", 20}, {"tree_wait", (50 + 100) / 3.0}, {"tree", 50}});
}

TEST(LatencyParts, TheEncryptionHidesSomeOfAMacBlocksFetch) {
  expect_means(anubis, warm_up + Script{write(8)}, "write",
               {{"metadata", 150.5 - 20}, {"crypto", 20}, {"tree", 50}});
}

TEST(LatencyParts, AWriteWaitsForTheEpochBeforeIt) {
  // The first misses its counter. The second has its own after 0.5 ns.
  expect_means(encrypted, warm_up + Script{write(page), barrier(), write(1)}, "write",
               {{"metadata", (150.5 + 0.5) / 2}, {"order", 150 / 2.0}, {"crypto", 10}});
}

TEST(LatencyParts, AFullQueueMakesAWriteWaitForTheDevice) {
  // The device takes 13 + 500 ns to free the one entry.
  expect_means(insecure + with("wpq.entries", 1), sweep(write, 2), "write", {{"queue", 513 / 2.0}});
}

TEST(LatencyParts, TheyAddUpUnderAnyScheme) {
  std::map<std::string, Parts> seen;
  const std::vector<Settings> named = {insecure, thoth, plp_coalescing, scue_agit, rmcc};
  for (uint64_t number = 0; number < 150 && !HasFailure(); ++number) {
    SCOPED_TRACE(number);
    const Settings scheme = number % 3 == 0 ? named[number % named.size()] : random_scheme(number);
    const auto [settings, script] = tiny_scenario(scheme, number, 200);
    const Result result = run(settings, script);
    for (const std::string request : {"read", "write"}) {
      double total = 0;
      double mean = 0;
      for (const auto& [part, time] : parts_of(result, request, "_total_ps")) {
        total += time;
        seen[request][part] += time;
      }
      for (const auto& [part, time] : parts_of(result, request, "_ns")) mean += time;
      EXPECT_EQ(total, result["latency." + request + "_total_ps"]);
      EXPECT_NEAR(mean, result.ratio("latency." + request + "_ns"), 1e-6);
    }
  }
  for (const auto& [request, parts] : seen) {
    for (const auto& [part, time] : parts) EXPECT_GT(time, 0) << request << " " << part;
  }
}

}  // namespace
}  // namespace secnvm::test
