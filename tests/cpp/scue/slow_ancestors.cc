#include "scue/slow_ancestors.h"

#include <algorithm>

#include "kernel/unit_type.h"
#include "policies/scheme.h"

namespace secnvm::test {
namespace {

constexpr Port updater_port{1};
constexpr Port memory_port{2};

Section bus_section;
const Text tampering_kind{bus_section, "bus.tampering", "none", "See slow_ancestors()."};

class SlowAncestors final : public Unit {
 public:
  explicit SlowAncestors(const Settings& settings)
      : scheme_(settings), tampering_(tampering_kind(settings)) {}

 private:
  void on_message(Port port, Message& message) override {
    if (port.kind == updater_port.kind) return send(memory_port, std::move(message));
    auto* data = std::get_if<BlockData>(&message);
    if (data == nullptr) return send(updater_port, std::move(message));
    const BlockNumber block{data->ticket};
    if (block == scheme_.layout.counter_of({0}).block) intercept(*data);
    const bool is_node = scheme_.layout.kind_of(block) == BlockKind::tree;
    send(updater_port, std::move(message), std::chrono::nanoseconds(is_node ? node_delay_ns : 0));
  }

  void intercept(BlockData& leaf) {
    if (++fetches_ == 2) second_ = leaf;
    if (fetches_ != 3) return;
    if (tampering_ == "replay") leaf = second_;
    if (tampering_ == "forge") {
      const Minors minors = scheme_.counters->minors();
      minors.set(leaf.contents, 5, minors.get(leaf.contents, 0));
      minors.set(leaf.contents, 0, 0);
    }
  }

  void serialize_state(Archive& archive) override { archive(fetches_, second_); }

  const Scheme scheme_;
  const std::string tampering_;
  unsigned fetches_ = 0;
  BlockData second_;
};

const bool registered =
    register_unit<SlowAncestors>("SlowAncestors", "Delays tree nodes, and tampers with a leaf.",
                                 {{"updater", PortSpec::Links::one, "To the TreeUpdater."},
                                  {"memory", PortSpec::Links::one, "To the WritePendingQueue."}},
                                 scheme_sections_and({&bus_section}));

}  // namespace

std::function<void(Graph&)> slow_ancestors(const std::string& tampering) {
  return [tampering](Graph& graph) {
    const auto reads = std::find_if(graph.links.begin(), graph.links.end(), [](const auto& link) {
      return link.a.unit == "TreeUpdater0" && link.a.port == "queue";
    });
    const Graph::End memory = std::exchange(reads->b, {"bus", "updater"});
    const std::string port = "unit" + std::to_string(graph.units.size() - 2);
    Settings settings = graph.units.back().settings;
    settings[tampering_kind.key()] = tampering;
    graph.units.push_back({"bus", "SlowAncestors", settings});
    graph.links.push_back({{"bus", "memory"}, memory, "1ps"});
    graph.links.push_back({{"conductor", port}, {"bus", "control"}, "1ps"});
  };
}

}  // namespace secnvm::test
