#include "kernel/commit.h"

#include <map>

namespace secnvm {
namespace {

// Filled while the library and its plug-ins load, and constant from then on.
std::map<Register::File, std::string>& register_names() {
  static std::map<Register::File, std::string> names;
  return names;
}

}  // namespace

Register declare_registers(uint8_t number, std::string name) {
  if (!register_names().emplace(Register::File{number}, std::move(name)).second) {
    throw std::logic_error("the file of registers " + std::to_string(number) + " is taken");
  }
  return {Register::File{number}};
}

std::string name_of(Register::File file) {
  const auto found = register_names().find(file);
  return found != register_names().end() ? found->second : "register";
}

}  // namespace secnvm
