// Sees what one unit does, and changes nothing. A unit has one only while a timeline is asked for.
#pragma once

#include <initializer_list>

#include "kernel/host.h"

namespace secnvm {

class Observer {
 public:
  using Words = std::initializer_list<uint64_t>;

  virtual ~Observer() = default;

  virtual void received(Time now, Port port, const Message& message) = 0;
  virtual void sent(Time now, Port port, const Message& message, Time delay) = 0;
  // Something that no message shows.
  virtual void note(Time now, const char* what, Words words) = 0;
  virtual void serialize(Archive& archive) = 0;
};

}  // namespace secnvm
