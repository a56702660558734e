#include "workloads/structures/map_requests.h"

namespace secnvm {

MapRequest MapRequests::next() {
  using Kind = MapRequest::Kind;
  const bool erase = happens(deletes_, random_);
  const bool update = !erase && happens(updates_, random_);
  const uint64_t tag = random_.next() | 1;
  if (keys_.empty() || !(erase || update)) {
    const uint64_t key = random_.below(key_range_);
    if (!stored_.insert(key).second) return {Kind::update, key, tag};
    keys_.push_back(key);
    return {Kind::insert, key, tag};
  }
  const size_t index = random_.below(keys_.size());
  const uint64_t key = keys_[index];
  if (update) return {Kind::update, key, tag};
  keys_[index] = keys_.back();
  keys_.pop_back();
  stored_.erase(key);
  return {Kind::erase, key, tag};
}

}  // namespace secnvm
