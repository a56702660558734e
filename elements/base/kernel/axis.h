// A parameter that chooses an implementation. Each one registers itself from its own file:
//   const bool registered = tree_reach.add<Lazy>("lazy", "Update a parent on eviction.");
#pragma once

#include <map>
#include <memory>
#include <string>
#include <type_traits>

#include "kernel/parameters.h"

namespace secnvm {

// An implementation's constructor takes the settings and then `Arguments`, or nothing.
template <class Interface, class... Arguments>
class Axis : public Choice {
 public:
  // With "none" among the options, make() gives null for it.
  Axis(Section& section, std::string key, std::string default_text, std::string help,
       Options options = {})
      : Choice(section, std::move(key), std::move(default_text), std::move(help),
               std::move(options)) {}

  template <class Implementation>
  bool add(const std::string& name, std::string help) {
    add_option(name, std::move(help));
    factories_[name] = &construct<Implementation>;
    return true;
  }

  [[nodiscard]] std::unique_ptr<Interface> make(const Settings& settings,
                                                Arguments... arguments) const {
    const auto found = factories_.find(canonical(settings));
    return found != factories_.end() ? found->second(settings, arguments...) : nullptr;
  }

 private:
  template <class Implementation>
  static std::unique_ptr<Interface> construct([[maybe_unused]] const Settings& settings,
                                              [[maybe_unused]] Arguments... arguments) {
    if constexpr (std::is_constructible_v<Implementation, const Settings&, Arguments...>) {
      return std::make_unique<Implementation>(settings, arguments...);
    } else {
      return std::make_unique<Implementation>();
    }
  }

  std::map<std::string, std::unique_ptr<Interface> (*)(const Settings&, Arguments...)> factories_;
};

}  // namespace secnvm
