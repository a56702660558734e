// Pending events, in the order that kernel/host.h promises.
//
// A channel has a few dozen, and most new ones cross a link of one picosecond, so they come before
// nearly all that wait. A sorted list takes those in a step or two, with no sifting. A heap behind
// it keeps the list short on a large machine.
#pragma once

#include <array>
#include <deque>
#include <queue>
#include <vector>

#include "kernel/host.h"

namespace secnvm {

class EventQueue {
 public:
  struct Event {
    Event* next_free = nullptr;
    uint64_t sequence = 0;
    uint32_t unit = 0;
    Port port;  // timer_port for a timer
    Timer timer;
    Message message;
  };

  // Sorts after every real port.
  static constexpr Port timer_port{UINT16_MAX};

  EventQueue() = default;
  EventQueue(const EventQueue&) = delete;
  EventQueue& operator=(const EventQueue&) = delete;

  [[nodiscard]] bool empty() const { return earliest_ == list_.data() && heap_.empty(); }
  [[nodiscard]] Time now() const { return now_; }

  // For the caller to fill in and push.
  Event& blank() { return free_ != nullptr ? *std::exchange(free_, free_->next_free) : create(); }

  void push(Event& event, Port port, Time delay) {
    event.port = port;
    event.sequence = sequence_++;
    // Units cannot affect each other within an instant, so their order among themselves is free.
    const Entry entry{(now_ + delay).count(), uint32_t{port.kind} << 16U | port.index, &event};
    if (earliest_ == &list_.back() || entry.key() >= first_in_heap_) return push_to_heap(entry);
    Entry* place = ++earliest_;
    for (; place[-1].key() <= entry.key(); --place) *place = place[-1];
    *place = entry;
  }

  template <class Handler>
  void pop(Handler handle) {
    if (earliest_ == list_.data()) refill_list();
    now_ = Time(earliest_->time);
    Event* event = (earliest_--)->event;
    handle(*event);
    event->next_free = std::exchange(free_, event);
  }

 private:
  using Key = __uint128_t;

  // Messages are large, so the events stay where they are.
  struct Entry {
    int64_t time = INT64_MAX;
    uint64_t port_order = UINT64_MAX;
    Event* event = nullptr;

    [[nodiscard]] Key key() const { return Key{static_cast<uint64_t>(time)} << 64U | port_order; }
    bool operator>(const Entry& other) const {
      return key() != other.key() ? key() > other.key() : event->sequence > other.event->sequence;
    }
  };

  Event& create();
  void push_to_heap(Entry entry);
  void refill_list();

  // From the latest to the earliest, after one that is later than any. All come before the heap's.
  std::array<Entry, 64> list_;
  Entry* earliest_ = list_.data();
  std::priority_queue<Entry, std::vector<Entry>, std::greater<>> heap_;
  Key first_in_heap_ = Entry().key();

  std::deque<Event> events_;
  Event* free_ = nullptr;
  Time now_{};
  uint64_t sequence_ = 0;
};

}  // namespace secnvm
