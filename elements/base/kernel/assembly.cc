#include "kernel/assembly.h"

#include <algorithm>
#include <utility>

#include "kernel/tally.h"

namespace secnvm {
namespace {

thread_local const Assembly* under_way = nullptr;

}  // namespace

const Assembly* Assembly::current() { return under_way; }

void Assembly::require_listed(const Parameter& parameter) const {
  if (type == nullptr) return;
  for (const Section* section : type->sections) {
    const std::vector<const Parameter*>& listed = section->parameters();
    if (std::find(listed.begin(), listed.end(), &parameter) != listed.end()) return;
  }
  throw InputError(parameter.key() + " is read by the " + type->name +
                   ", which is not given it: declare it in the section of its policy's axis");
}

Assembling::Assembling(const UnitType* type, Statistics* statistics)
    : assembly{type, std::make_shared<Statistics*>(statistics), std::make_shared<MechanismLog>()},
      outer_(std::exchange(under_way, &assembly)) {}

Assembling::~Assembling() { under_way = outer_; }

std::unique_ptr<Unit> assemble(const UnitType& type, const Settings& settings) {
  const Assembling assembling(type);
  const Assembly& assembly = assembling.assembly;
  std::unique_ptr<Unit> unit = type.make(settings);
  *assembly.statistics = const_cast<Statistics*>(&unit->statistics());
  unit->report_reads_of(settings);
  unit->report_firings_in(assembly.mechanisms);
  return unit;
}

Tally::Tally()
    : statistics_(under_way != nullptr ? under_way->statistics : std::make_shared<Statistics*>()) {}

}  // namespace secnvm
