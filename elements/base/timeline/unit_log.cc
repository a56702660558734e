// A line is the time in picoseconds, a verb and some words, with tabs between:
//   TIME in PORT_KIND PORT_INDEX
//   TIME out PORT_KIND PORT_INDEX DELAY
//   TIME VERB SLICE WORD...          for each verb of Slices (kernel/observer.h)
//   TIME stop window|size
#include "timeline/unit_log.h"

#include <deque>

#include "journal/record_file.h"
#include "kernel/unit.h"

namespace secnvm {
namespace {

constexpr RecordFormat log_format{"timeline log", 2};

// A log's lines are far shorter than the slices that they become.
constexpr uint64_t timeline_bytes_per_log_byte = 4;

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
    if (shows(now)) log(now, "in" + words_of(port));
  }

  void sent(Time now, Port port, Time delay) override {
    if (shows(now)) log(now, "out" + words_of(port) + '\t' + std::to_string(delay.count()));
  }

  // Slices are numbered before the window too, so that none is taken for an older one.
  void told(Time now, std::string_view verb, Work work, const std::string& words) override {
    if (stopped_) return;
    const auto place = open_.try_emplace({work.row, work.key}).first;
    std::deque<uint64_t>& numbers = place->second;
    if (verb == "begin") {
      work.nth = numbers.size();
      numbers.push_back(++slices_);
    }
    const uint64_t number = work.nth < numbers.size() ? numbers[work.nth] : 0;
    if (verb == "end" && number != 0) numbers.pop_front();
    if (numbers.empty()) open_.erase(place);
    if (shows(now)) log(now, std::string(verb) + '\t' + std::to_string(number) + words);
  }

  void serialize(Archive& archive) override {
    archive(file_, bytes_, origin_, stopped_, slices_, open_);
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
      log(*origin_ + end_, "stop\twindow");
      stopped_ = true;
    } else if (bytes_ >= most_bytes_) {
      log(now, "stop\tsize");
      stopped_ = true;
    }
    return !stopped_;
  }

  static std::string words_of(Port port) {
    return '\t' + std::to_string(port.kind) + '\t' + std::to_string(port.index);
  }

  void log(Time now, const std::string& words) {
    const std::string line =
        std::to_string((now - required(origin_)).count()) + '\t' + words + '\n';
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
  uint64_t slices_ = 0;
  std::map<std::pair<std::string, uint64_t>, std::deque<uint64_t>> open_;
};

}  // namespace

std::unique_ptr<Observer> make_unit_log(const Settings& settings) {
  return timeline_log(settings).empty() ? nullptr : std::make_unique<UnitLog>(settings);
}

}  // namespace secnvm
