// secnvm._native: the model, as the Python package sees it.
#include "hosts/python/bindings.h"

namespace secnvm {
namespace {

// The Python class lives apart from this module, since code that runs without it raises it too.
void translate_input_error(const std::exception_ptr& thrown, void* /*payload*/) {
  try {
    std::rethrow_exception(thrown);
  } catch (const InputError& error) {
    const nb::object type = nb::module_::import_("secnvm.errors").attr("InputError");
    PyErr_SetObject(type.ptr(), from_text(error.what()).ptr());
  }
}

}  // namespace
}  // namespace secnvm

NB_MODULE(_native, module) {
  nanobind::register_exception_translator(secnvm::translate_input_error);
  secnvm::bind_explorer(module);
  secnvm::bind_simulation(module);
  secnvm::bind_traces(module);
}
