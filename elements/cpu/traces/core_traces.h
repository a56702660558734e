// Deals the trace files out to the cores, and says which cores run one program.
//
// A file is a program of its own, and its column of cores, if it has one, names the threads. But
// native traces are all one program, and so are the threads of a recording, and USIMM's MT files.
//
// Those are a file named MT0... and the files named MT... that follow it. With `cores` set to the
// number of files, a file's threads run as one. A thread that is given twice starts a second copy
// of its process.
#pragma once

#include <string>
#include <vector>

#include "traces/address_space.h"

namespace secnvm {

// The `recording` of a USIMM file named MT0..., which starts a program, or MT1... and so on, which
// joins the last that was started.
inline constexpr uint64_t usimm_threads = 0x4d54;

struct CoreTrace {
  // A file by itself.
  CoreTrace(std::string file) : path(std::move(file)) {}

  std::string path;
  // Its number in the file's column of cores, unless it replays the whole file.
  std::optional<uint64_t> core;
  // The first core that runs this copy of its program, and so has the same memory.
  size_t program = 0;
  // Other cores run threads of that copy too.
  bool is_thread = false;
  // The same for all copies of a program.
  std::string program_name;
  // It is paged whatever its format says, since another trace of its group is.
  bool is_paged = false;
  ProgramSlice slice;
};

std::vector<std::string> trace_paths(const Settings& settings);

// One for each core of the machine. As many cores as files replay a whole file each.
std::vector<CoreTrace> core_traces(const Settings& settings, uint64_t cores, uint64_t groups);

AddressSpace address_space_of(const Settings& settings, const CoreTrace& trace,
                              const TraceOrigin& origin, CorePlace place);

}  // namespace secnvm
