#include "kernel/mechanism.h"

#include <algorithm>

#include "kernel/assembly.h"

namespace secnvm {

FirstFirings MechanismLog::first_firings() const {
  FirstFirings firings;
  for (size_t index = 0; index < names_.size(); ++index) {
    if (states_[index].expected) merge_firings(firings, {{names_[index], states_[index].first}});
  }
  return firings;
}

Mechanism::Mechanism(std::string name, bool expected) {
  if (Assembly::current() == nullptr) return;
  log_ = Assembly::current()->mechanisms;
  index_ = log_->names_.size();
  log_->names_.push_back(std::move(name));
  log_->states_.push_back({expected});
}

void Mechanism::note_first_firing() const {
  if (log_->host_ != nullptr) log_->states_[index_] = {true, log_->host_->now()};
}

void merge_firings(FirstFirings& into, const FirstFirings& others) {
  for (const auto& [name, time] : others) {
    Time& first = into.try_emplace(name, time).first->second;
    first = std::min(first, time);
  }
}

}  // namespace secnvm
