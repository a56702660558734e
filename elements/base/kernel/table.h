// What a unit has in flight, by ticket, block or page. Nearly every event looks in one of these.
// It probes a flat array and reuses the memory of erased values. std::unordered_map divides and
// allocates, and takes 2.3 times the instructions to insert a key, find three and erase one
// (callgrind, GCC 12, 64 keys in flight).
#pragma once

#include <algorithm>
#include <deque>
#include <new>
#include <vector>

#include "kernel/archive.h"
#include "kernel/types.h"

namespace secnvm {

// A value stays where it is until its key is erased. Each member of a struct needs an initialiser.
template <class Key, class Value>
class Table {
 public:
  Table() = default;
  Table(const Table&) = delete;
  Table(Table&&) noexcept = default;
  Table& operator=(const Table&) = delete;
  Table& operator=(Table&&) = delete;
  ~Table() = default;

  [[nodiscard]] size_t size() const { return size_; }
  [[nodiscard]] bool empty() const { return size_ == 0; }

  // Null if the key is not there.
  Value* find(Key key) { return entries_[place_of(key)].value; }
  [[nodiscard]] const Value* find(Key key) const { return entries_[place_of(key)].value; }

  Value& at(Key key) { return *checked(find(key)); }
  [[nodiscard]] const Value& at(Key key) const { return *checked(find(key)); }

  Value& operator[](Key key) {
    Entry& entry = entries_[place_of(key)];
    if (entry.value != nullptr) return *entry.value;
    Value* value = fresh_value();
    entry = {key, value};
    if (++size_ * least_room > mask_) grow();
    return *value;
  }

  void erase(Key key) {
    size_t gap = place_of(key);
    spare_.push_back(checked(entries_[gap].value));
    --size_;
    // Close the gap with any later entry of the run that a search would now stop short of.
    for (size_t next = wrapped(gap + 1); entries_[next].value; next = wrapped(next + 1)) {
      if (wrapped(next - home_of(entries_[next].key)) < wrapped(next - gap)) continue;
      entries_[gap] = entries_[next];
      gap = next;
    }
    entries_[gap].value = nullptr;
  }

  // The smallest, in ascending order.
  [[nodiscard]] std::vector<Key> keys(size_t at_most = SIZE_MAX) const {
    std::vector<Key> all;
    for (const Entry& entry : entries_) {
      if (entry.value != nullptr) all.push_back(entry.key);
    }
    std::sort(all.begin(), all.end());
    all.resize(std::min(all.size(), at_most));
    return all;
  }

  void serialize(Archive& archive) {
    std::vector<Key> all = keys();
    if (archive.loading()) {
      for (const Key key : all) erase(key);
    }
    archive(all);
    for (const Key key : all) archive((*this)[key]);
  }

 private:
  struct Entry {
    Key key{};
    Value* value = nullptr;
  };

  // Places for each key. Most searches then end at their first.
  static constexpr size_t least_room = 4;

  template <class Pointer>
  static Pointer checked(Pointer value) {
    ensure(value != nullptr, "a table has the key that a unit expects");
    return value;
  }

  [[nodiscard]] size_t wrapped(size_t place) const { return place & mask_; }
  [[nodiscard]] size_t home_of(Key key) const { return scattered(std::hash<Key>()(key)) >> shift_; }

  // Where the key is, or would go.
  [[nodiscard]] size_t place_of(Key key) const {
    size_t place = home_of(key);
    while (entries_[place].key != key && entries_[place].value) place = wrapped(place + 1);
    return place;
  }

  Value* fresh_value() {
    if (spare_.empty()) return &values_.emplace_back();
    Value* value = spare_.back();
    spare_.pop_back();
    value->~Value();
    // Braces would first clear all of a struct, whose members say how they start.
    return std::is_trivially_default_constructible_v<Value> ? new (value) Value{}
                                                            : new (value) Value;
  }

  void grow() {
    --shift_;
    mask_ = 2 * mask_ + 1;
    for (const Entry& entry : std::exchange(entries_, std::vector<Entry>(mask_ + 1))) {
      if (entry.value != nullptr) entries_[place_of(entry.key)] = entry;
    }
  }

  unsigned shift_ = 64 - 4;
  size_t mask_ = 15;
  size_t size_ = 0;
  std::vector<Entry> entries_ = std::vector<Entry>(mask_ + 1);
  std::deque<Value> values_;
  std::vector<Value*> spare_;
};

}  // namespace secnvm
