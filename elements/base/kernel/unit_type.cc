#include "kernel/unit_type.h"

#include "kernel/text.h"

namespace secnvm {
namespace {

// Filled while the library and its plug-ins load, and constant from then on.
std::map<std::string, UnitType>& registered() {
  static std::map<std::string, UnitType> types;
  return types;
}

}  // namespace

void register_unit_type(UnitType type) {
  const std::string name = type.name;
  if (!registered().emplace(name, std::move(type)).second) {
    throw std::logic_error("there is already a unit type called " + in_quotes(name));
  }
}

const std::map<std::string, UnitType>& unit_types() { return registered(); }

const UnitType& unit_type(const std::string& name) {
  const auto found = registered().find(name);
  if (found == registered().end()) throw InputError("unknown unit type " + in_quotes(name));
  return found->second;
}

}  // namespace secnvm
