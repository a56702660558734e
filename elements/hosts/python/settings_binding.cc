// What the model can say about settings without building a machine.
#include "audit/eavesdropper.h"
#include "hosts/declarations.h"
#include "hosts/plugins.h"
#include "hosts/python/bindings.h"
#include "hosts/unread_keys.h"
#include "layout/on_chip/adr_domain.h"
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
  module.def("warning_about_unread", [](const nb::list& given) {
    std::vector<std::string> keys;
    for (const nb::handle key : given) keys.push_back(to_text(key));
    return from_text(warning_about_unread(keys));
  });
  nb::class_<Settings>(module, "WatchedSettings")
      .def("__init__",
           [](Settings* settings, const nb::dict& given) {
             new (settings) Settings(to_settings(given).watched());
           })
      .def_prop_ro("keys_read", [](const Settings& self) { return from_keys(*self.keys_read()); });
  module.def("spare_entries", [](const nb::dict& given, uint64_t entries) {
    Settings settings = to_settings(given);
    if (!two_step_persist(settings)) settings[wpq_entries.key()] = std::to_string(entries);
    const Scheme scheme(settings);
    const uint64_t needed =
        scheme.largest_commit() + (scheme.has_pub() ? combining_blocks(settings) : 0);
    return entries - std::min(entries, needed);
  });
  module.def("find_leak", [](const nb::dict& settings) {
    return from_text(find_leak(to_settings(settings)).value_or(""));
  });
  module.def("crash_contract", [](const nb::dict& settings) {
    return from_text(crash_contract(to_settings(settings)));
  });
}

}  // namespace secnvm
