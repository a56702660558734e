// The two ways in which the model refuses to go on.
#pragma once

#include <stdexcept>
#include <string>

namespace secnvm {

// The user's mistake. The message names the cause, and the command exits with status 2.
class InputError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

[[noreturn, gnu::cold, gnu::noinline]] inline void report_broken(const char* invariant) {
  throw std::logic_error(std::string("secnvm invariant broken: ") + invariant);
}

// The model's mistake. Checked in every build, since a wrong number is worse than none.
inline void ensure(bool holds, const char* invariant) {
  if (!holds) report_broken(invariant);
}

// The contents of an optional that the model's logic says is there.
template <class Optional>
auto& required(Optional& optional) {
  if (!optional) report_broken("a required value is present");
  return *optional;
}

}  // namespace secnvm
