#include "hosts/agreement.h"

#include "kernel/text.h"

namespace secnvm {

UnitValues values_of(std::string unit, const std::vector<const Section*>& sections,
                     const Settings& settings) {
  const Settings checked = settings.unwatched();
  UnitValues result{std::move(unit), {}};
  for (const Section* section : sections) {
    for (const Parameter* parameter : section->parameters()) {
      if (parameter->key().rfind("placement.", 0) == 0) continue;
      result.values[parameter->key()] = parameter->canonical(checked);
    }
  }
  return result;
}

void require_agreement(const std::vector<UnitValues>& units) {
  std::map<std::string, const UnitValues*> first_with;
  for (const UnitValues& each : units) {
    for (const auto& [key, value] : each.values) {
      const UnitValues& first = *first_with.try_emplace(key, &each).first->second;
      if (first.values.at(key) == value) continue;
      throw InputError(key + " is " + in_quotes(first.values.at(key)) + " in " + first.unit +
                       ", but " + in_quotes(value) + " in " + each.unit +
                       "; give the same value to every component that takes this key");
    }
  }
}

}  // namespace secnvm
