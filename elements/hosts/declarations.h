// Every parameter that the model declares, whichever unit takes it.
#pragma once

#include <map>
#include <string>

#include "kernel/machine.h"
#include "kernel/unit_type.h"
#include "timeline/unit_log.h"

namespace secnvm {

inline std::map<std::string, const Parameter*> declared_parameters() {
  std::map<std::string, const Parameter*> parameters;
  const auto add = [&](const Section& section) {
    for (const Parameter* parameter : section.parameters()) {
      const auto entry = parameters.emplace(parameter->key(), parameter).first;
      if (entry->second != parameter) {
        throw std::logic_error("there is already a key called '" + parameter->key() + "'");
      }
    }
  };
  add(graph_section);
  add(timeline_section);
  for (const auto& [name, type] : unit_types()) {
    for (const Section* section : type.sections) add(*section);
  }
  return parameters;
}

}  // namespace secnvm
