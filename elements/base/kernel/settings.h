// Keys and values as text. A key that is absent has its default.
#pragma once

#include <map>
#include <memory>
#include <set>
#include <string>

namespace secnvm {

// Settings that are watched note each key that is looked up, in them or in any copy of them. That
// is how a run comes to know which keys had no effect on it.
class Settings : public std::map<std::string, std::string> {
 public:
  using Keys = std::set<std::string>;

  using map::at;
  using map::find;
  using map::map;

  [[nodiscard]] const_iterator find(const std::string& key) const {
    if (keys_read_) keys_read_->insert(key);
    return map::find(key);
  }

  [[nodiscard]] const std::string& at(const std::string& key) const {
    if (keys_read_) keys_read_->insert(key);
    return map::at(key);
  }

  // A copy that starts notes of its own.
  [[nodiscard]] Settings watched() const {
    Settings copy = *this;
    copy.keys_read_ = std::make_shared<Keys>();
    return copy;
  }

  // A copy for checking a value, which is not yet a use of it.
  [[nodiscard]] Settings unwatched() const { return {begin(), end()}; }
  // Null unless they are watched.
  [[nodiscard]] const std::shared_ptr<Keys>& keys_read() const { return keys_read_; }

 private:
  std::shared_ptr<Keys> keys_read_;
};

}  // namespace secnvm
