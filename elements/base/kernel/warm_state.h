// What the functional warm-up (warming/) leaves for the units: a folder with a file for each part.
// Like any archive, the files belong to the build that wrote them.
#pragma once

#include <functional>

#include "kernel/archive.h"
#include "kernel/machine.h"

namespace secnvm {

inline const Text warm_state{
    machine_section, "boot.warm_state", "",
    "Start from the warm state in this folder. Python's functions set it."};

// Such as "nvm" of channel 3.
class StateFile {
 public:
  StateFile(const std::string& folder, const std::string& part, uint64_t number)
      : path_(folder.empty() ? "" : folder + "/" + part + "." + std::to_string(number)) {}
  // Of the state that a run starts from, if there is one. Units load theirs as they start, so that
  // a checkpoint has no need of it.
  StateFile(const Settings& settings, const std::string& part, uint64_t number)
      : StateFile(warm_state(settings), part, number) {}
  // Of the unit's channel.
  StateFile(const Settings& settings, const std::string& part)
      : StateFile(settings, part, channel_index(settings)) {}

  explicit operator bool() const { return !path_.empty(); }

  template <class... Fields>
  void save(Fields&... fields) const {
    transfer(false, [&](Archive& archive) { archive(fields...); });
  }
  // Without a folder it changes nothing.
  template <class... Fields>
  void load(Fields&... fields) const {
    if (*this) transfer(true, [&](Archive& archive) { archive(fields...); });
  }

 private:
  void transfer(bool loading, const std::function<void(Archive&)>& fields) const;

  std::string path_;
};

}  // namespace secnvm
