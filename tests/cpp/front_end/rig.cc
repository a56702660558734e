#include "front_end/rig.h"

#include "front_end/parameters.h"
#include "kernel/machine.h"
#include "kernel/text.h"

namespace secnvm::rig {
namespace {

Graph graph_of(const Settings& settings) {
  Graph graph;
  const auto link = [&](const Graph::End& a, const Graph::End& b) {
    graph.links.push_back({a, b, "5ns"});
  };
  graph.units.push_back({"conductor", "Conductor", settings});
  for (uint64_t channel = 0; channel < nvm_channels(settings); ++channel) {
    const std::string number = std::to_string(channel);
    graph.units.push_back({"memory" + number, "FakeMemory", settings});
    graph.units.back().settings["placement.channel"] = number;
    link({"conductor", "unit" + number}, {"memory" + number, "control"});
  }
  for (uint64_t group = 0; group < core_groups(settings); ++group) {
    const std::string number = std::to_string(group);
    graph.units.push_back({"group" + number, "CoreGroup", settings});
    graph.units.back().settings["placement.group"] = number;
    link({"conductor", "front_end" + number}, {"group" + number, "control"});
    for (uint64_t channel = 0; channel < nvm_channels(settings); ++channel) {
      link({"group" + number, "channel" + std::to_string(channel)},
           {"memory" + std::to_string(channel), "front_end" + number});
    }
  }
  return graph;
}

}  // namespace

double Result::operator[](const std::string& statistic) const {
  EXPECT_EQ(outcome.status, Outcome::Status::finished) << outcome.message;
  return std::visit([](auto value) { return static_cast<double>(value); },
                    outcome.statistics.at(statistic));
}

std::vector<Request> Result::writes() const {
  std::vector<Request> writes;
  for (const Request& request : requests) {
    if (request.data) writes.push_back(request);
  }
  return writes;
}

std::vector<Request>& requests_seen() {
  static std::vector<Request> requests;
  return requests;
}

Result run(const Settings& settings, uint64_t reload_every) {
  requests_seen().clear();
  EmbeddedHost host(graph_of(settings));
  std::optional<Outcome> outcome;
  if (reload_every == 0) outcome = host.run();
  while (!outcome) {
    outcome = host.advance(reload_every);
    host.reload_units();
  }
  return {*outcome, requests_seen()};
}

Result run_traces(const std::vector<std::string>& traces, Settings settings,
                  uint64_t reload_every) {
  std::deque<TraceFile> files;
  std::vector<std::string> paths;
  paths.reserve(traces.size());
  for (const std::string& trace : traces) paths.push_back(files.emplace_back(trace).path());
  settings.insert({{"trace.files", joined(paths, "\n")}, {"cores", std::to_string(paths.size())}});
  return run(settings, reload_every);
}

Settings tiny_caches(Settings more) {
  more.insert({{"l1.size", "128B"},
               {"l1.ways", "1"},
               {"l2.size", "256B"},
               {"l2.ways", "2"},
               {"llc.size", "512B"},
               {"llc.ways", "4"}});
  return more;
}

}  // namespace secnvm::rig
