// Something that a scheme does only now and then, such as an overflow. `secnvm crash` and
// `secnvm attack` strain a machine until each of its mechanisms has fired, and name any that did
// not.
//
//   class Mine : public Persistence { ... skip_.fire(); ... Mechanism skip_{"skipped write"}; };
//
// One belongs to the unit with which it was constructed. The copies of a policy that recovery makes
// for itself belong to none, and note nothing.
#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "kernel/archive.h"
#include "kernel/types.h"

namespace secnvm {

class Host;

// By name: when a mechanism first fired, warm-up included, or Time::max() if it never did.
using FirstFirings = std::map<std::string, Time>;

// The mechanisms of one unit.
class MechanismLog {
 public:
  void attach(const Host& host) { host_ = &host; }
  [[nodiscard]] FirstFirings first_firings() const;
  void serialize(Archive& archive) { archive(states_); }

 private:
  friend class Mechanism;

  struct State {
    bool expected = false;
    Time first = Time::max();
  };

  const Host* host_ = nullptr;
  std::vector<std::string> names_;
  std::vector<State> states_;
};

class Mechanism {
 public:
  // One that is not `expected` is left out of the report, unless it fires or comes to be expected.
  explicit Mechanism(std::string name, bool expected = true);

  void expect() const {
    if (log_) log_->states_[index_].expected = true;
  }
  void fire() const {
    if (log_ && log_->states_[index_].first == Time::max()) note_first_firing();
  }

 private:
  void note_first_firing() const;

  std::shared_ptr<MechanismLog> log_;
  size_t index_ = 0;
};

// Keeps the earlier time of each.
void merge_firings(FirstFirings& into, const FirstFirings& others);

}  // namespace secnvm
