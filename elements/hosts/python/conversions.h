// Between Python's objects and the model's. Text goes as file names do, so that a path which is
// not UTF-8 survives the trip.
#pragma once

#include <nanobind/nanobind.h>

#include <string>

#include "hosts/embedded/graph.h"

namespace secnvm {

namespace nb = nanobind;

std::string to_text(nb::handle text);
Settings to_settings(const nb::dict& settings);
// From a secnvm.graph.Graph.
Graph to_graph(nb::handle graph);

nb::str from_text(const std::string& text);
nb::list from_texts(const std::vector<std::string>& texts);

}  // namespace secnvm
