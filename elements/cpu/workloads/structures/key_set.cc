#include "workloads/structures/key_set.h"

namespace secnvm {

KeySet::KeySet(size_t expected) {
  while (size_t{1} << (64 - shift_) < 2 * expected) --shift_;
  table_.assign(size_t{1} << (64 - shift_), vacant);
}

bool KeySet::insert(uint64_t key) {
  const size_t place = place_of(key);
  if (table_[place] == key) return false;
  table_[place] = key;
  if (2 * ++size_ > table_.size()) {
    KeySet larger(size_);
    for (const uint64_t held : table_) {
      if (held != vacant) larger.insert(held);
    }
    *this = std::move(larger);
  }
  return true;
}

void KeySet::erase(uint64_t key) {
  size_t gap = place_of(key);
  // A search stops at a gap, so each later key whose search would cross it moves into it.
  for (size_t next = wrapped(gap + 1); table_[next] != vacant; next = wrapped(next + 1)) {
    if (wrapped(next - home_of(table_[next])) >= wrapped(next - gap)) {
      table_[gap] = table_[next];
      gap = next;
    }
  }
  table_[gap] = vacant;
  --size_;
}

size_t KeySet::place_of(uint64_t key) const {
  size_t place = home_of(key);
  while (table_[place] != key && table_[place] != vacant) place = wrapped(place + 1);
  return place;
}

}  // namespace secnvm
