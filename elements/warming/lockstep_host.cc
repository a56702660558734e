#include "warming/lockstep_host.h"

#include "journal/journal.h"
#include "kernel/assembly.h"
#include "nvm/contents.h"

namespace secnvm::warming {

class LockstepHost::Seat final : public Host {
 public:
  Seat(LockstepHost& host, const std::string& type, const Settings& settings)
      : host_(host), type_(unit_type(type)), unit_(assemble(type_, settings)) {
    outgoing_ = &message_;
    unit_->attach(*this, type);
  }

  Unit& unit() { return *unit_; }
  [[nodiscard]] Port port_named(const std::string& name) const {
    Port port;
    while (type_.ports.at(port.kind).name != name) ++port.kind;
    return port;
  }

  [[nodiscard]] Time now() const override { return host_.now_; }
  [[nodiscard]] size_t links(Port port) const override {
    return port.kind == control_port.kind ? 0 : 1;
  }
  void send(Port port, Time /*delay*/) override {
    host_.route(*this, type_.ports[port.kind].name, std::move(message_));
  }
  void set_timer(Timer timer, Time delay) override {
    const Urgency urgency =
        this == host_.updater_.get() ? Urgency::updater_timer : Urgency::at_once;
    host_.events_.push_back({urgency, this, {}, std::pair{timer, now() + delay}});
  }
  void finish(Outcome /*outcome*/) override { ensure(false, "only the conductor ends a run"); }

 private:
  LockstepHost& host_;
  const UnitType& type_;
  std::unique_ptr<Unit> unit_;
  Message message_;
};

LockstepHost::LockstepHost(const Settings& settings)
    : scheme_(settings),
      image_(warm_image(settings)),
      engine_(std::make_unique<Seat>(*this, "EncryptionEngine", settings)),
      updater_(std::make_unique<Seat>(*this, "TreeUpdater", settings)),
      cache_(std::make_unique<Seat>(*this, "MetadataCache", settings)),
      pub_(scheme_.has_pub() ? std::make_unique<Seat>(*this, "PartialUpdateBuffer", settings)
                             : nullptr) {
  for (Seat* seat : {engine_.get(), updater_.get(), cache_.get(), pub_.get()}) {
    if (seat != nullptr) seat->unit().start();
  }
  run();
}

LockstepHost::~LockstepHost() = default;

std::optional<Block> LockstepHost::read(Address address) {
  post(Urgency::at_once, *engine_, "front_end", ReadRequest{0, address});
  run();
  ensure(answer_.has_value(), "a controller answers a read");
  const auto response = std::get<ReadResponse>(*std::exchange(answer_, {}));
  return response.alarmed ? std::nullopt : std::optional(response.data);
}

void LockstepHost::write(Address address, const Block& plaintext) {
  post(Urgency::at_once, *engine_, "front_end", WriteRequest{0, address, plaintext});
  run();
  ensure(std::exchange(answer_, {}).has_value(), "a controller acknowledges a write");
}

void LockstepHost::shut_down() {
  post(Urgency::at_once, *updater_, "control", Phase::drain);
  run();
}

Statistics LockstepHost::statistics() const {
  Statistics all = memory_statistics_;
  for (Seat* seat : {engine_.get(), updater_.get(), cache_.get(), pub_.get()}) {
    if (seat != nullptr) all.combine(seat->unit().statistics());
  }
  return all;
}

void LockstepHost::route(Seat& from, const std::string& port, Message message) {
  const auto to_updater = [&](Urgency urgency, const char* its_port) {
    post(urgency, *updater_, its_port, std::move(message));
  };
  if (port == "queue" || (port == "lane" && (!pub_ || &from == pub_.get()))) {
    serve(from, port, message);
  } else if (port == "front_end") {
    answer_ = std::move(message);
  } else if (&from == engine_.get()) {
    if (const auto* prepare = std::get_if<PrepareWrite>(&message)) being_written_ = prepare->data;
    if (const auto* persist = std::get_if<Persist>(&message)) {
      const uint64_t counter = scheme_.counter_value(persist->counters, being_written_);
      macs_.push_back({being_written_, counter, persist->tags.mac});
    }
    to_updater(Urgency::from_engine, "engine");
  } else if (&from == cache_.get()) {
    if (const auto* answer = std::get_if<CacheAnswer>(&message)) {
      transcript_.insert(transcript_.end(),
                         {answer->block, answer->victim.value_or(BlockNumber{})});
    }
    to_updater(Urgency::cache_answer, "cache");
  } else if (&from == pub_.get()) {
    const bool acknowledges = std::holds_alternative<CommitAck>(message);
    to_updater(acknowledges ? Urgency::acknowledgement : Urgency::at_once, "lane");
  } else if (const auto* place = std::get_if<OverflowPlace>(&message)) {
    // There are places enough for the tree's nodes.
    if (*place != OverflowPlace::wanted) return;
    post(Urgency::overflow_place, *updater_, "engine", OverflowPlace::granted);
  } else {
    Seat& to = port == "engine" ? *engine_ : port == "cache" ? *cache_ : *pub_;
    post(Urgency::at_once, to, "tree_updater", std::move(message));
  }
}

void LockstepHost::serve(Seat& from, const std::string& port, Message& message) {
  dispatch(
      message,
      [&](Commit& commit) {
        image_.apply(commit);
        for (const BlockWrite& write : commit.blocks) {
          nvm::writes.count(memory_statistics_, write.kind);
          transcript_.push_back(write.block);
        }
        if (!commit.ticket) return;
        post(pub_ ? Urgency::at_once : Urgency::acknowledgement, from, port,
             CommitAck{*commit.ticket});
      },
      [&](BlockRead& read) {
        nvm::reads.count(memory_statistics_, read.kind);
        transcript_.push_back(read.block);
        const bool is_awaited = &from == updater_.get() && read.kind != BlockKind::shadow;
        const Urgency urgency = &from == pub_.get() ? Urgency::pub_block
                                : is_awaited        ? Urgency::metadata
                                                    : Urgency::at_once;
        post(urgency, from, port,
             BlockData{read.ticket, image_.read(read.block), image_.co_located(read.block)});
      });
}

void LockstepHost::post(Urgency urgency, Seat& to, const std::string& port, Message message) {
  events_.push_back({urgency, &to, to.port_named(port), std::move(message)});
}

void LockstepHost::run() {
  // The updater's ticket for a metadata block is the block's number.
  const auto block_of = [](const Event& event) {
    return std::get<BlockData>(std::get<Message>(event.content)).ticket;
  };
  const auto goes_first = [&](const Event& a, const Event& b) {
    if (a.urgency != b.urgency) return a.urgency < b.urgency;
    return a.urgency == Urgency::metadata && block_of(a) > block_of(b);
  };
  constexpr uint64_t most_events = 10'000'000;
  for (uint64_t done = 0; !events_.empty(); ++done) {
    ensure(done < most_events, "a request's work comes to an end");
    const auto next = std::min_element(events_.begin(), events_.end(), goes_first);
    Event event = std::move(*next);
    events_.erase(next);
    if (Message* message = std::get_if<Message>(&event.content)) {
      event.to->unit().deliver(event.port, *message);
    } else {
      const auto [timer, due] = std::get<1>(event.content);
      now_ = std::max(now_, due);
      event.to->unit().expire(timer);
    }
  }
}

}  // namespace secnvm::warming
