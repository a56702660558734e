#include "support/driver.h"

#include <sstream>

#include "kernel/random.h"
#include "kernel/unit_type.h"
#include "nvm/timing_choice.h"
#include "policies/scheme.h"
#include "support/shipped.h"

namespace secnvm::test {
namespace {

constexpr Port channel_port{1};

Section section;
const Text script_text{section, "driver.script", "", "Pairs of a step's kind and operand."};
const Statistic wrong_reads = section.sum("driver.wrong_reads", "reads", "Reads of a wrong value.");
const Statistic answers = section.sum("driver.answers", "requests", "Requests answered.");
const Statistic last_answer = section.maximum("driver.time_ps", "ps", "Until the last answer.");

class Driver final : public Unit {
 public:
  explicit Driver(const Settings& settings) : map_(settings) {
    std::istringstream text(script_text(settings));
    unsigned kind = 0;
    for (uint64_t operand = 0; text >> kind >> operand;) {
      script_.push_back({static_cast<Step::Kind>(kind), operand});
    }
  }

 private:
  void on_start() override { announce(Milestone::warmed_up); }

  void on_phase(Phase phase) override {
    if (phase != Phase::measure) return;
    start_ = now();
    play();
  }

  void on_timer(Timer /*timer*/) override {
    paused_ = false;
    play();
  }

  void on_message(Port /*port*/, Message& message) override {
    dispatch(
        message, [&](WriteAck&) {},
        [&](ReadResponse& response) {
          if (response.data != expected_.extract(response.ticket).mapped())
            tally().add(wrong_reads);
        });
    --outstanding_;
    note_progress();
    tally().add(answers);
    tally().raise(last_answer, (now() - start_).count());
    play();
  }

  void play() {
    for (; next_ < script_.size() && !paused_; ++next_) {
      const Step& step = script_[next_];
      if (step.kind == Step::Kind::wait_for_answers) {
        if (outstanding_ > 0) return;
      } else if (step.kind == Step::Kind::pause) {
        paused_ = true;
        set_timer({}, std::chrono::nanoseconds(step.operand));
      } else if (step.kind == Step::Kind::barrier) {
        for (size_t channel = 0; channel < map_.channels(); ++channel)
          send(channel_port[channel], PersistBarrier{});
      } else {
        request(step);
      }
    }
    if (!paused_ && outstanding_ == 0) announce(Milestone::finished);
  }

  void request(const Step& step) {
    ++outstanding_;
    const Address address{step.operand * map_.block_bytes()};
    const Port port = channel_port[map_.channel_of(address)];
    Block& value = memory_.try_emplace(step.operand, map_.block_bytes()).first->second;
    if (step.kind == Step::Kind::write) {
      value = value_of_step(next_, map_.block_bytes());
      send(port, WriteRequest{next_, address, value});
    } else {
      expected_[next_] = value;
      send(port, ReadRequest{next_, address});
    }
  }

  void serialize_state(Archive& archive) override {
    archive(next_, outstanding_, paused_, start_, memory_, expected_);
  }

  AddressMap map_;
  Script script_;
  size_t next_ = 0;
  size_t outstanding_ = 0;
  bool paused_ = false;
  Time start_{};
  std::map<uint64_t, Block> memory_;
  std::map<Ticket, Block> expected_;
};

const bool registered = register_unit<Driver>(
    "Driver", "Plays a script.", {{"channel", PortSpec::Links::numbered, "To each engine."}},
    {&machine_section, &section});

}  // namespace

Block value_of_step(size_t step, size_t size) {
  Random random(step);
  Block value(size);
  for (size_t word = 0; word < value.words(); ++word) value.set_word(word, random.next());
  return value;
}

Graph driven_machine(const Settings& settings, const Script& script) {
  Settings for_driver = settings;
  for (const Step& step : script) {
    for_driver[script_text.key()] +=
        std::to_string(static_cast<int>(step.kind)) + " " + std::to_string(step.operand) + " ";
  }
  Graph graph{{{"conductor", "Conductor", settings}, {"driver", "Driver", for_driver}},
              {{{"conductor", "front_end0"}, {"driver", "control"}, "1ps"}}};

  const Graph& wiring = channel_wirings.at({nvm::timing(settings), Scheme(settings).has_pub()});
  for (uint64_t channel = 0; channel < nvm_channels(settings); ++channel) {
    const std::string number = std::to_string(channel);
    Settings own = settings;
    own[channel_index.key()] = number;
    for (const Graph::Node& unit : wiring.units) {
      const std::string port = "unit" + std::to_string(graph.units.size() - 2);
      graph.units.push_back({unit.name + number, unit.type, own});
      graph.links.push_back({{"conductor", port}, {unit.name + number, "control"}, "1ps"});
    }
    graph.links.push_back(
        {{"driver", "channel" + number}, {"EncryptionEngine" + number, "front_end0"}, "1ps"});
    for (Graph::Link link : wiring.links) {
      link.a.unit += number;
      link.b.unit += number;
      graph.links.push_back(link);
    }
  }
  return graph;
}

}  // namespace secnvm::test
