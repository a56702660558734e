// How a unit tells a timeline what it does. It has an observer only while one is asked for.
//
// Each piece of work is a slice. The one that a unit has last begun, resumed or ended is the cause
// of the messages that it sends, and so of the slices that those lead to.
#pragma once

#include "kernel/host.h"
#include "kernel/text.h"

namespace secnvm {

// A unit's own name for a slice. Open slices that share one are told apart by age.
struct Work {
  const char* row = "";  // The tracks that it goes on.
  uint64_t key = 0;
  size_t nth = 0;  // The oldest is 0, and ends first.
};

class Observer {
 public:
  virtual ~Observer() = default;

  virtual void received(Time now, Port port, const Message& message) = 0;
  virtual void sent(Time now, Port port, Time delay) = 0;
  virtual void told(Time now, std::string_view verb, Work work, const std::string& words) = 0;
  virtual void serialize(Archive& archive) = 0;
};

// `facts` are names and values in turn. A slice's name may show them: "fill {kind}".
class Slices {
 public:
  Slices(Observer* observer, const Host* host) : observer_(observer), host_(host) {}

  // It follows from the message in hand, or from the slice that was last resumed or ended.
  template <class... Facts>
  void begin(Work work, const char* name, const Facts&... facts) const {
    if (observer_) tell("begin", work, work.row, name, facts...);
  }
  template <class... Facts>
  void describe(Work work, const Facts&... facts) const {
    if (observer_) tell("describe", work, facts...);
  }
  // If there is no such slice, what follows has no cause.
  void resume(Work work) const {
    if (observer_) tell("resume", work);
  }
  // What would lead to a new slice leads to this one.
  void merge_into(Work work) const {
    if (observer_) tell("merge", work);
  }
  // It starts where the part before ended.
  void part(Work work, const char* name, Time ended_ago) const {
    if (observer_) tell("part", work, name, ended_ago);
  }
  void end(Work work, Time delay = {}) const {
    if (observer_) tell("end", work, delay);
  }
  // For work that takes no time.
  template <class... Facts>
  void mark(const char* row, const char* name, const Facts&... facts) const {
    begin({row, UINT64_MAX}, name, facts...);
    end({row, UINT64_MAX});
  }

 private:
  template <class... Values>
  [[gnu::cold, gnu::noinline]] void tell(const char* verb, Work work, Values... values) const {
    observer_->told(host_->now(), verb, work, (std::string() + ... + ('\t' + word(values))));
  }

  static std::string word(const char* text) { return text; }
  static std::string word(uint64_t number) { return std::to_string(number); }
  static std::string word(Time time) { return std::to_string(time.count()); }
  static std::string word(BlockNumber block) { return word(block.value); }
  static std::string word(BlockKind kind) { return name_of(kind); }
  static std::string word(Address address) { return hexadecimal(address.value); }
  // Their kinds, each once.
  static std::string word(const std::vector<BlockWrite>& writes) {
    std::string kinds = " ";
    for (const BlockWrite& write : writes) {
      const std::string kind = name_of(write.kind) + ' ';
      if (kinds.find(' ' + kind) == std::string::npos) kinds += kind;
    }
    return kinds.substr(1, kinds.size() - 2);
  }

  Observer* observer_;
  const Host* host_;
};

}  // namespace secnvm
