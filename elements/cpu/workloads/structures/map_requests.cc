#include "workloads/structures/map_requests.h"

#include "workloads/permutation.h"
#include "workloads/transactions/payload.h"
#include "workloads/transactions/prefill.h"

namespace secnvm {

std::vector<MapItem> MapRequests::fill(const OnStep& on_step) {
  if (fill_.keys == 0) return {};
  const Permutation order(key_range_, Random(random_.next()));
  keys_.reserve(fill_.keys);
  for (size_t item = 0; item < fill_.keys; ++item) {
    on_step({keys_.emplace_back(order.forward(item)), true, item});
  }
  index_keys();
  for (uint64_t left = fill_.replacements; left > 0; --left) {
    const size_t item = random_.below(keys_.size());
    on_step({keys_[item], false, item});
    stored_.erase(keys_[item]);
    keys_[item] = claim_absent_key();
    on_step({keys_[item], true, item});
  }
  std::vector<MapItem> items;
  items.reserve(keys_.size());
  for (const uint64_t key : keys_) items.push_back({key, draw_tag(random_)});
  return items;
}

MapRequest MapRequests::next() { return deletes_ ? next_by_shares(*deletes_) : next_in_balance(); }

void MapRequests::serialize(Archive& archive) {
  archive(random_, keys_);
  if (archive.loading()) index_keys();
}

MapRequest MapRequests::next_by_shares(Fraction deletes) {
  const bool erases = happens(deletes, random_);
  const bool updates = !erases && happens(updates_, random_);
  const uint64_t tag = draw_tag(random_);
  if (keys_.empty() || !(erases || updates)) return put(tag);
  return updates ? update(tag) : erase();
}

MapRequest MapRequests::next_in_balance() {
  // For u updates there are 1 - u inserts and as many deletes, so 2 - u requests.
  const bool updates =
      random_.below(2 * Fraction::whole - updates_.millionths) < updates_.millionths;
  const uint64_t tag = draw_tag(random_);
  if (updates && !keys_.empty()) return update(tag);
  if (keys_.size() == key_range_ || deletes_to_balance(keys_.size(), fill_.keys, random_)) {
    return erase();
  }
  return {MapRequest::Kind::insert, keys_.emplace_back(claim_absent_key()), tag};
}

MapRequest MapRequests::put(uint64_t tag) {
  const uint64_t key = random_.below(key_range_);
  if (!stored_.insert(key)) return {MapRequest::Kind::update, key, tag};
  keys_.push_back(key);
  return {MapRequest::Kind::insert, key, tag};
}

MapRequest MapRequests::update(uint64_t tag) {
  return {MapRequest::Kind::update, keys_[random_.below(keys_.size())], tag};
}

MapRequest MapRequests::erase() {
  const uint64_t key = std::exchange(keys_[random_.below(keys_.size())], keys_.back());
  keys_.pop_back();
  stored_.erase(key);
  return {MapRequest::Kind::erase, key, 0};
}

uint64_t MapRequests::claim_absent_key() {
  for (;;) {
    const uint64_t key = random_.below(key_range_);
    if (stored_.insert(key)) return key;
  }
}

void MapRequests::index_keys() {
  stored_ = KeySet(keys_.size());
  for (const uint64_t key : keys_) stored_.insert(key);
}

}  // namespace secnvm
