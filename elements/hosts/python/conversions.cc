#include "hosts/python/conversions.h"

namespace secnvm {
namespace {

template <class Object>
Object checked(PyObject* result) {
  if (result == nullptr) throw nb::python_error();
  return nb::steal<Object>(result);
}

Graph::End to_end(nb::handle end) { return {to_text(end.attr("unit")), to_text(end.attr("port"))}; }

}  // namespace

std::string to_text(nb::handle text) {
  const auto bytes = checked<nb::bytes>(PyUnicode_EncodeFSDefault(text.ptr()));
  return {bytes.c_str(), bytes.size()};
}

Settings to_settings(const nb::dict& settings) {
  Settings result;
  for (const auto [key, value] : settings) result[to_text(key)] = to_text(value);
  return result;
}

Graph to_graph(nb::handle graph) {
  Graph result;
  for (const nb::handle unit : graph.attr("units")) {
    result.units.push_back({to_text(unit.attr("name")), to_text(unit.attr("type")),
                            to_settings(nb::cast<nb::dict>(unit.attr("settings")))});
  }
  for (const nb::handle link : graph.attr("links")) {
    result.links.push_back(
        {to_end(link.attr("a")), to_end(link.attr("b")), to_text(link.attr("latency"))});
  }
  return result;
}

nb::str from_text(const std::string& text) {
  const auto size = static_cast<Py_ssize_t>(text.size());
  return checked<nb::str>(PyUnicode_DecodeFSDefaultAndSize(text.data(), size));
}

nb::list from_texts(const std::vector<std::string>& texts) {
  nb::list list;
  for (const std::string& text : texts) list.append(from_text(text));
  return list;
}

}  // namespace secnvm
