// A line is the time in picoseconds, a verb, a name and some numbers:
//   TIME in|out MESSAGE PORT_KIND PORT_INDEX DELAY FIELD...
//   TIME note WHAT WORD...
//   TIME stop window|size
#include "timeline/unit_log.h"

#include <unordered_map>

#include "journal/record_file.h"
#include "kernel/unit.h"

namespace secnvm {
namespace {

constexpr RecordFormat log_format{"timeline log", 1};

// A log's lines are far shorter than the slices that they become.
constexpr uint64_t timeline_bytes_per_log_byte = 4;

struct Described {
  const char* name = "Other";
  std::vector<uint64_t> fields;
};

// The first field tells a message from others of its name on the same link.
struct Describer {
  static uint64_t number(BlockKind kind) { return static_cast<uint64_t>(kind); }

  static Described commit(const char* name, const Commit& commit) {
    Described described{name, {commit.ticket.value_or(0), commit.ticket ? 1U : 0U}};
    for (const BlockWrite& write : commit.blocks) {
      described.fields.insert(described.fields.end(), {write.block.value, number(write.kind)});
    }
    return described;
  }

  Described operator()(const ReadRequest& m) const {
    return {"ReadRequest", {m.ticket, m.address.value}};
  }
  Described operator()(const WriteRequest& m) const {
    return {"WriteRequest", {m.ticket, m.address.value}};
  }
  Described operator()(const ReadResponse& m) const { return {"ReadResponse", {m.ticket}}; }
  Described operator()(const WriteAck& m) const { return {"WriteAck", {m.ticket}}; }
  Described operator()(const PersistBarrier& /*m*/) const { return {"PersistBarrier", {}}; }
  Described operator()(const CounterRead& m) const {
    return {"CounterRead", {m.ticket, m.data.value}};
  }
  Described operator()(const CounterValue& m) const {
    return {"CounterValue", {m.ticket, m.verified ? 1U : 0U}};
  }
  Described operator()(const MacRead& m) const { return {"MacRead", {m.ticket, m.data.value}}; }
  Described operator()(const MacValue& m) const { return {"MacValue", {m.ticket}}; }
  Described operator()(const PrepareWrite& m) const {
    return {"PrepareWrite", {m.ticket, m.data.value}};
  }
  Described operator()(const WritePrepared& m) const {
    return {"WritePrepared", {m.ticket, m.job}};
  }
  Described operator()(const Persist& m) const {
    return {"Persist", {m.job, static_cast<uint64_t>(m.cause), m.requested ? 1U : 0U}};
  }
  Described operator()(const CacheLookup& m) const {
    return {"CacheLookup", {m.block.value, number(m.kind), m.level}};
  }
  Described operator()(const CacheAnswer& m) const {
    if (m.victim) return {"CacheAnswer", {m.block.value, m.victim->value}};
    return {"CacheAnswer", {m.block.value}};
  }
  Described operator()(const Commit& m) const { return commit("Commit", m); }
  Described operator()(const PartialCommit& m) const { return commit("PartialCommit", m.commit); }
  Described operator()(const CommitAck& m) const { return {"CommitAck", {m.ticket}}; }
  Described operator()(const PersistBlocks& /*m*/) const { return {"PersistBlocks", {}}; }
  Described operator()(const BlockRead& m) const {
    return {"BlockRead", {m.ticket, m.block.value, number(m.kind)}};
  }
  Described operator()(const BlockData& m) const { return {"BlockData", {m.ticket}}; }
  Described operator()(const DeviceRead& m) const { return (*this)(m.request); }
  Described operator()(const DeviceWrite& m) const {
    return {"BlockWrite",
            {m.request.block.value, number(m.request.kind), m.origin == Origin::warm_up ? 1U : 0U}};
  }
  Described operator()(const BlockWritten& m) const { return {"BlockWritten", {m.block.value}}; }
  template <class Content>
  Described operator()(const Content& /*m*/) const {
    return {};
  }
};

class UnitLog final : public Observer {
 public:
  explicit UnitLog(const Settings& settings)
      : start_(timeline_start(settings)),
        end_(start_ + timeline_length(settings)),
        most_bytes_(timeline_max_size(settings) / timeline_bytes_per_log_byte),
        file_(timeline_log(settings)) {
    if (timeline_warmup(settings)) origin_ = Time{};
  }

  void received(Time now, Port port, const Message& message) override {
    if (port.kind == control_port.kind) return obey(now, message);
    if (stopped_) return;
    const auto* write = std::get_if<DeviceWrite>(&message);
    const uint64_t older_writes = write != nullptr ? unanswered_writes_[write->request.block]++ : 0;
    if (!shows(now)) return;
    Described described = std::visit(Describer{}, message);
    if (write != nullptr) described.fields.push_back(older_writes);
    log_message(now, "in", port, {}, std::move(described));
  }

  void sent(Time now, Port port, const Message& message, Time delay) override {
    if (stopped_) return;
    if (const auto* written = std::get_if<BlockWritten>(&message)) {
      if (--unanswered_writes_[written->block] == 0) unanswered_writes_.erase(written->block);
    }
    if (shows(now)) log_message(now, "out", port, delay, std::visit(Describer{}, message));
  }

  void note(Time now, const char* what, Words words) override {
    if (shows(now)) log(now, "note", what, words);
  }

  void serialize(Archive& archive) override {
    archive(file_, bytes_, origin_, stopped_, unanswered_writes_);
  }

 private:
  void obey(Time now, const Message& message) {
    const Phase* phase = std::get_if<Phase>(&message);
    if (phase != nullptr && *phase == Phase::measure && !origin_) origin_ = now;
    if (!std::holds_alternative<Gather>(message)) return;
    file_.create(log_format);
    file_.flush();
  }

  bool shows(Time now) {
    if (stopped_ || !origin_ || now - *origin_ < start_) return false;
    if (now - *origin_ >= end_) {
      log(*origin_ + end_, "stop", "window", {});
      stopped_ = true;
    } else if (bytes_ >= most_bytes_) {
      log(now, "stop", "size", {});
      stopped_ = true;
    }
    return !stopped_;
  }

  void log_message(Time now, const char* verb, Port port, Time delay, Described message) {
    message.fields.insert(message.fields.begin(),
                          {port.kind, port.index, static_cast<uint64_t>(delay.count())});
    log(now, verb, message.name, message.fields);
  }

  void log(Time now, const char* verb, const char* name, const std::vector<uint64_t>& numbers) {
    std::string line = std::to_string((now - required(origin_)).count());
    line.append(" ").append(verb).append(" ").append(name);
    for (const uint64_t number : numbers) line.append(" ").append(std::to_string(number));
    line += '\n';
    file_.create(log_format);
    file_.bytes(line.data(), line.size());
    bytes_ += line.size();
  }

  const Time start_;
  const Time end_;
  const uint64_t most_bytes_;

  RecordWriter file_;
  uint64_t bytes_ = 0;
  std::optional<Time> origin_;  // Of the log's times.
  bool stopped_ = false;
  // A device's answer names only the block, so a reader must know of writes before the window.
  std::unordered_map<BlockNumber, uint64_t> unanswered_writes_;
};

}  // namespace

std::unique_ptr<Observer> make_unit_log(const Settings& settings) {
  return timeline_log(settings).empty() ? nullptr : std::make_unique<UnitLog>(settings);
}

}  // namespace secnvm
