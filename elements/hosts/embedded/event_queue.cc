#include "hosts/embedded/event_queue.h"

namespace secnvm {

EventQueue::Event& EventQueue::create() { return events_.emplace_back(); }

// A full list is sorted anew with the heap, and keeps half of its places free.
void EventQueue::push_to_heap(Entry entry) {
  heap_.push(entry);
  if (earliest_ == &list_.back()) {
    while (earliest_ != list_.data()) heap_.push(*earliest_--);
    return refill_list();
  }
  first_in_heap_ = heap_.top().key();
}

void EventQueue::refill_list() {
  earliest_ = &list_[std::min(heap_.size(), list_.size() / 2)];
  for (Entry* place = earliest_; place != list_.data(); --place) {
    *place = heap_.top();
    heap_.pop();
  }
  first_in_heap_ = heap_.empty() ? Entry().key() : heap_.top().key();
}

}  // namespace secnvm
