// The kinds of unit that a graph can name. Each registers itself from its own file, and both
// hosts offer whatever is registered.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "kernel/parameters.h"
#include "kernel/unit.h"

namespace secnvm {

struct PortSpec {
  enum class Links : uint8_t {
    one,
    optional,
    numbered,  // NAME0, NAME1, ..., without gaps
  };

  std::string name;
  Links links;
  std::string help;
};

struct UnitType {
  std::string name;
  std::string help;
  // In the order of Port::kind. The control port comes first.
  std::vector<PortSpec> ports;
  // Every section whose parameters it reads or whose statistics it counts.
  std::vector<const Section*> sections;
  // Throws an InputError for settings that make no sense. Changes nothing outside the unit.
  std::unique_ptr<Unit> (*make)(const Settings& settings);
};

void register_unit_type(UnitType type);

template <class ConcreteUnit>
UnitType make_unit_type(std::string name, std::string help, std::vector<PortSpec> ports,
                        std::vector<const Section*> sections) {
  ports.insert(ports.begin(), {"control", PortSpec::Links::optional,
                               "To the Conductor, which resets and gathers the statistics."});
  return {std::move(name), std::move(help), std::move(ports), std::move(sections),
          [](const Settings& settings) -> std::unique_ptr<Unit> {
            return std::make_unique<ConcreteUnit>(settings);
          }};
}

template <class ConcreteUnit>
bool register_unit(std::string name, std::string help, std::vector<PortSpec> ports,
                   std::vector<const Section*> sections) {
  register_unit_type(make_unit_type<ConcreteUnit>(std::move(name), std::move(help),
                                                  std::move(ports), std::move(sections)));
  return true;
}

const std::map<std::string, UnitType>& unit_types();
const UnitType& unit_type(const std::string& name);

}  // namespace secnvm
