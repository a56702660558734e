#include "hosts/embedded/embedded_host.h"

#include <limits>

#include "hosts/agreement.h"
#include "kernel/assembly.h"
#include "kernel/text.h"
#include "timeline/unit_log.h"

namespace secnvm {

// One unit's place in the host, with the far ends of its links.
class EmbeddedHost::Seat final : public Host {
 public:
  struct Peer {
    uint32_t unit = 0;
    Port port;
    Time latency{};  // Zero while unconnected.
  };

  Seat(EmbeddedHost& host, uint32_t index, Graph::Node node)
      : host_(host),
        index_(index),
        node_(std::move(node)),
        type_(unit_type(node_.type)),
        peers_(type_.ports.size()) {
    take_next_event();
    make_unit();
  }

  [[nodiscard]] uint32_t index() const { return index_; }
  [[nodiscard]] const std::string& name() const { return node_.name; }
  Unit& unit() { return *unit_; }

  void reload() {
    Archive saved;
    unit_->serialize(saved);
    unit_.reset();
    make_unit();
    Archive loaded(saved.take());
    unit_->serialize(loaded);
  }

  [[nodiscard]] Port port_named(const std::string& name) const {
    const size_t digits = name.find_last_not_of("0123456789") + 1;
    const bool has_number = digits < name.size();
    for (Port port; port.kind < type_.ports.size(); ++port.kind) {
      const PortSpec& spec = type_.ports[port.kind];
      if (spec.name == name.substr(0, digits) &&
          has_number == (spec.links == PortSpec::Links::numbered)) {
        return has_number ? port[std::stoul(name.substr(digits))] : port;
      }
    }
    throw InputError(node_.name + " has no port " + in_quotes(name));
  }

  void connect(Port port, Peer peer) {
    std::vector<Peer>& peers = peers_[port.kind];
    peers.resize(std::max<size_t>(peers.size(), port.index + 1));
    if (peers[port.index].latency != Time{}) refuse(port.kind, "has two links");
    peers[port.index] = peer;
  }

  void check_links() const {
    for (size_t kind = 0; kind < peers_.size(); ++kind) {
      if (type_.ports[kind].links == PortSpec::Links::one && peers_[kind].empty()) {
        refuse(kind, "needs a link");
      }
      for (const Peer& peer : peers_[kind]) {
        if (peer.latency == Time{}) refuse(kind, "has a gap in its numbers");
      }
    }
  }

  [[nodiscard]] Time now() const override { return host_.queue_.now(); }
  [[nodiscard]] size_t links(Port port) const override { return peers_[port.kind].size(); }

  void send(Port port, Time delay) override {
    if (port.index >= links(port)) refuse(port.kind, "needs a link");
    const Peer& peer = peers_[port.kind][port.index];
    next_event_->unit = peer.unit;
    host_.queue_.push(*next_event_, peer.port, delay + peer.latency);
    take_next_event();
  }

  void set_timer(Timer timer, Time delay) override {
    EventQueue::Event& event = host_.queue_.blank();
    event.unit = index_;
    event.timer = timer;
    host_.queue_.push(event, EventQueue::timer_port, delay);
  }

  void finish(Outcome outcome) override { host_.outcome_ = std::move(outcome); }

 private:
  void take_next_event() {
    next_event_ = &host_.queue_.blank();
    outgoing_ = &next_event_->message;
  }

  void make_unit() {
    node_.settings = node_.settings.watched();
    unit_ = assemble(type_, node_.settings);
    unit_->attach(*this, node_.name);
    unit_->observe(make_unit_log(node_.settings));
  }

  [[noreturn, gnu::noinline]] void refuse(size_t kind, const char* reason) const {
    throw InputError("port '" + type_.ports[kind].name + "' of " + node_.name + " " + reason);
  }

  EmbeddedHost& host_;
  uint32_t index_;
  Graph::Node node_;
  const UnitType& type_;
  std::vector<std::vector<Peer>> peers_;
  std::unique_ptr<Unit> unit_;
  EventQueue::Event* next_event_ = nullptr;
};

EmbeddedHost::EmbeddedHost(const Graph& graph) {
  std::vector<UnitValues> values;
  values.reserve(graph.units.size());
  for (const Graph::Node& node : graph.units) {
    values.push_back(values_of(node.name, unit_type(node.type).sections, node.settings));
  }
  require_agreement(values);
  for (const Graph::Node& node : graph.units) {
    seats_.push_back(std::make_unique<Seat>(*this, seats_.size(), node));
  }
  for (const Graph::Link& link : graph.links) connect(link);
  for (const auto& seat : seats_) seat->check_links();
}

EmbeddedHost::~EmbeddedHost() = default;

void EmbeddedHost::connect(const Graph::Link& link) {
  const Time latency(parse_quantity(link.latency, Dimension::time).value_or(0));
  if (latency <= Time{}) {
    throw InputError("a link's latency must be 1ps or more, not " + in_quotes(link.latency));
  }
  Seat& a = seat_named(link.a.unit);
  Seat& b = seat_named(link.b.unit);
  const Port a_port = a.port_named(link.a.port);
  const Port b_port = b.port_named(link.b.port);
  a.connect(a_port, {b.index(), b_port, latency});
  b.connect(b_port, {a.index(), a_port, latency});
}

EmbeddedHost::Seat& EmbeddedHost::seat_named(const std::string& name) {
  for (const auto& seat : seats_) {
    if (seat->name() == name) return *seat;
  }
  throw InputError("a link names the unknown unit " + in_quotes(name));
}

std::optional<Outcome> EmbeddedHost::advance(uint64_t events) {
  if (!std::exchange(started_, true)) {
    for (const auto& seat : seats_) seat->unit().start();
  }
  for (; events > 0 && !outcome_; --events) {
    if (queue_.empty()) throw InputError("the graph needs a Conductor, linked to every unit");
    queue_.pop([&](EventQueue::Event& event) {
      Unit& unit = seats_[event.unit]->unit();
      if (event.port.kind == EventQueue::timer_port.kind) {
        unit.expire(event.timer);
      } else {
        unit.deliver(event.port, event.message);
      }
    });
  }
  return outcome_;
}

Outcome EmbeddedHost::run() {
  std::optional<Outcome> outcome;
  while (!outcome) outcome = advance(std::numeric_limits<uint64_t>::max());
  return *outcome;
}

void EmbeddedHost::reload_units() {
  for (const auto& seat : seats_) seat->reload();
}

}  // namespace secnvm
