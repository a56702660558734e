// Tells a trace's format from its content.
//
// Each format that the first line could belong to tries the first 10,000 records, and the one that
// reads furthest wins. A format drops out if its own tools would not have written those records.
#pragma once

#include "traces/trace_format.h"

namespace secnvm {

struct Recognised {
  std::string format;
  // False for text that goes wrong so early that it may well be in a format unknown here.
  bool is_sure = true;
  std::string assumption{};
};

// What trace.format or trace.columns says, or else the one format that the file fits. A file with a
// fault gets the format that reads furthest, which will then name the fault.
Recognised recognise(const Settings& settings, const std::string& path);

// Null for "auto".
std::unique_ptr<TraceFormat> make_format(Settings settings, const std::string& name);

}  // namespace secnvm
