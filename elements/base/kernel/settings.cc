#include "kernel/settings.h"

namespace secnvm {

Settings::const_iterator Settings::find(const std::string& key) const {
  if (keys_read_) keys_read_->insert(key);
  return map::find(key);
}

const std::string& Settings::at(const std::string& key) const {
  if (keys_read_) keys_read_->insert(key);
  return map::at(key);
}

Settings Settings::watched() const {
  Settings copy = *this;
  copy.keys_read_ = std::make_shared<Keys>();
  return copy;
}

Settings Settings::unwatched() const { return {begin(), end()}; }

}  // namespace secnvm
