// Tells a trace's format from its content.
#pragma once

#include "traces/trace_format.h"

namespace secnvm {

// The name in trace.format, or else the one format that the file fits. A file with a fault gets
// the format that reads furthest, which will then name the fault.
std::string format_of(const Settings& settings, const std::string& path);

// Null for "auto".
std::unique_ptr<TraceFormat> make_format(Settings settings, const std::string& name);

}  // namespace secnvm
