// Writes the model's declarations as JSON while the package is built. Python reads that file, so
// it can build a graph where the native module cannot be loaded, as in SST's interpreter.
// Python also runs it on any plug-ins, which follow the file's name.
#include <array>
#include <fstream>
#include <iomanip>
#include <iostream>
#include <sstream>

#include "hosts/declarations.h"
#include "hosts/plugins.h"
#include "kernel/text.h"

namespace secnvm {
namespace {

constexpr int catalog_format = 1;

using Json = std::string;
using Members = std::map<std::string, Json>;

// Python is told to accept control characters, so only quotes and backslashes need escaping.
Json text(const std::string& content) {
  std::ostringstream json;
  json << std::quoted(content);
  return json.str();
}

Json list(const std::vector<Json>& items) { return "[" + joined(items, ", ") + "]"; }

Json object(const Members& members) {
  std::vector<Json> items;
  for (const auto& [name, value] : members) items.push_back(text(name) + ": " + value);
  return "{" + joined(items, ",\n") + "}";
}

Json describe(const Parameter& parameter) {
  Members options;
  if (const auto* choice = dynamic_cast<const Choice*>(&parameter)) {
    for (const auto& [name, help] : choice->options()) options[name] = text(help);
  }
  return object({{"kind", text(parameter.kind())},
                 {"default", text(parameter.canonical({}))},
                 {"allowed", text(parameter.allowed())},
                 {"help", text(parameter.help())},
                 {"options", object(options)}});
}

Json describe(const PortSpec& port) {
  constexpr std::array links = {"one", "optional", "numbered"};
  return object({{"name", text(port.name)},
                 {"links", text(links.at(static_cast<size_t>(port.links)))},
                 {"help", text(port.help)}});
}

Json describe(const UnitType& type) {
  std::vector<Json> ports;
  std::vector<Json> keys;
  ports.reserve(type.ports.size());
  for (const PortSpec& port : type.ports) ports.push_back(describe(port));
  for (const Section* section : type.sections) {
    for (const Parameter* parameter : section->parameters()) keys.push_back(text(parameter->key()));
  }
  return object({{"help", text(type.help)}, {"ports", list(ports)}, {"keys", list(keys)}});
}

Json describe_statistics() {
  Members statistics;
  const size_t declared = Statistics().summary().size();
  for (Statistic statistic; statistic.index < declared; ++statistic.index) {
    const StatisticSpec& spec = spec_of(statistic);
    statistics[spec.name] = object({{"unit", text(spec.unit)}, {"help", text(spec.help)}});
  }
  return object(statistics);
}

Json catalog() {
  Members units;
  Members parameters;
  for (const auto& [name, type] : unit_types()) units[name] = describe(type);
  for (const auto& [key, parameter] : declared_parameters()) parameters[key] = describe(*parameter);
  return object({{"format", std::to_string(catalog_format)},
                 {"version", text(SECNVM_VERSION)},
                 {"units", object(units)},
                 {"parameters", object(parameters)},
                 {"statistics", describe_statistics()}});
}

}  // namespace
}  // namespace secnvm

int main(int argc, char** argv) try {
  if (argc < 2) throw std::runtime_error("name the file to write");
  for (int index = 2; index < argc; ++index) secnvm::load_plugin(argv[index]);
  const std::string json = secnvm::catalog();
  std::ofstream file(argv[1]);
  if (!(file << json << std::endl)) throw std::runtime_error("cannot write the file");
  return 0;
} catch (const std::exception& error) {
  std::cerr << "secnvm: " << error.what() << '\n';
  return 1;
}
