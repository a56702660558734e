#include "nvm/ddr4/request_queues.h"

#include <algorithm>

#include "nvm/ddr4/statistics.h"
#include "nvm/ddr4/timings.h"

namespace secnvm::nvm::ddr4 {

RequestQueues::RequestQueues(const Settings& settings, size_t banks, Statistics& statistics)
    : statistics_(statistics),
      bank_capacity_(bank_queue(settings)),
      batch_(drain_batch(settings)),
      idle_batch_(idle_drain_batch(settings)),
      timeout_(write_timeout(settings)),
      reads_{read_queue(settings)},
      writes_{write_queue(settings)},
      in_bank_(banks) {}

std::optional<Request> RequestQueues::release(Time now) {
  if (draining_ == 0) {
    // Reads go first between two drains, so that writes cannot starve them.
    if (auto read = release_from(reads_, reads_.waiting.size())) return read;
    if (!should_drain(now)) return {};
    statistics_.add(write_drains);
    draining_ = writes_.waiting.size();
  }
  const std::optional<Request> write = release_from(writes_, draining_);
  if (write) --draining_;
  return write;
}

// The oldest of the first `eligible` that lies within the queue, and whose bank has room.
std::optional<Request> RequestQueues::release_from(Queue& queue, uint64_t eligible) {
  const auto end = queue.waiting.begin() + std::min(eligible, queue.capacity - queue.released);
  const auto found = std::find_if(queue.waiting.begin(), end, [&](const Request& request) {
    return in_bank_[request.location.bank] < bank_capacity_;
  });
  if (found == end) return {};
  const Request request = *found;
  queue.waiting.erase(found);
  ++queue.released;
  ++in_bank_[request.location.bank];
  return request;
}

void RequestQueues::retire(const Request& request) {
  --queue_of(request).released;
  --in_bank_[request.location.bank];
}

bool RequestQueues::should_drain(Time now) const {
  const uint64_t held = writes_.waiting.size();
  if (held == 0) return false;
  return held >= batch_ || (reads_.size() == 0 && held >= idle_batch_) ||
         writes_.size() >= writes_.capacity || now >= deadline();
}

Time RequestQueues::deadline() const {
  if (draining_ > 0 || writes_.waiting.empty()) return never;
  return writes_.waiting.front().arrival + timeout_;
}

}  // namespace secnvm::nvm::ddr4
