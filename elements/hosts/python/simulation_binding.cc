// A run on the embedded host. Python advances it in slices, and so notices Ctrl-C between them.
#include "hosts/embedded/embedded_host.h"
#include "hosts/outcome.h"
#include "hosts/python/bindings.h"
#include "kernel/assembly.h"

namespace secnvm {
namespace {

nb::object advance(EmbeddedHost& host, uint64_t events) {
  std::optional<Outcome> outcome;
  {
    const nb::gil_scoped_release other_threads_may_run;
    outcome = host.advance(events);
  }
  return outcome ? nb::object(from_text(as_json(*outcome).text)) : nb::none();
}

// Makes one unit again and again, each time with a few settings changed. A grid of 10,000 machines
// cannot wait for a whole graph to come over from Python each time.
class UnitCheck {
 public:
  UnitCheck(nb::handle type, const nb::dict& settings)
      : type_(unit_type(to_text(type))), settings_(to_settings(settings)) {}

  void change(const nb::dict& changes) {
    bool changed = false;
    for (auto& [key, value] : to_settings(changes)) {
      const auto own = settings_.find(key);
      if (own != settings_.end()) changed |= std::exchange(own->second, value) != value;
    }
    if (changed) assemble(type_, settings_);
  }

 private:
  const UnitType& type_;
  Settings settings_;
};

}  // namespace

void bind_simulation(nb::module_& module) {
  nb::class_<UnitCheck>(module, "UnitCheck")
      .def(nb::init<nb::handle, const nb::dict&>())
      .def("change", &UnitCheck::change);
  nb::class_<EmbeddedHost>(module, "Simulation")
      .def("__init__",
           [](EmbeddedHost* host, nb::handle graph) { new (host) EmbeddedHost(to_graph(graph)); })
      .def("advance", advance)
      .def_prop_ro("now_ps", [](const EmbeddedHost& host) { return host.now().count(); });
}

}  // namespace secnvm
