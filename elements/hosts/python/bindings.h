// The jobs of the native module, each bound in a file of its own. python/secnvm/_native.pyi
// documents them.
#pragma once

#include "hosts/python/conversions.h"

namespace secnvm {

void bind_explorer(nb::module_& module);
void bind_simulation(nb::module_& module);
void bind_traces(nb::module_& module);

}  // namespace secnvm
