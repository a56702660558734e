// What the model can say about settings without building a machine.
#include "hosts/declarations.h"
#include "hosts/plugins.h"
#include "hosts/python/bindings.h"
#include "policies/scheme.h"

namespace secnvm {
namespace {

nb::dict canonical(const nb::dict& given) {
  const Settings settings = to_settings(given);
  const auto parameters = declared_parameters();
  nb::dict result;
  for (const auto& [key, text] : settings) {
    result[from_text(key)] = from_text(parameters.at(key)->canonical(settings));
  }
  return result;
}

}  // namespace

void bind_settings(nb::module_& module) {
  module.def("load_plugin", [](nb::handle path) { load_plugin(to_text(path)); });
  module.def("canonical", canonical);
  module.def("crash_contract", [](const nb::dict& settings) {
    return from_text(crash_contract(to_settings(settings)));
  });
}

}  // namespace secnvm
