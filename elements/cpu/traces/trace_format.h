// A format of trace. Each is one file in formats/, which registers itself:
//   const bool registered = trace_format.add<Lackey>("lackey", "Valgrind Lackey's output.");
// Most derive from ColumnFormat, TextFormat or PackedFormat.
//
// A ColumnFormat is one line in the words of trace.columns, as in dramsim.cc. The others recognise
// a first record, and turn each record into calls on a TraceSink. Decompression, paging, warm-up
// and conversion are shared. A sample in tests/cpp/traces/samples.h puts a format under the shared
// tests, among them a fuzzer that SECNVM_FUZZ_ROUNDS lengthens.
#pragma once

#include "files/input_file.h"
#include "kernel/axis.h"
#include "traces/parameters.h"
#include "traces/trace_sink.h"

namespace secnvm {

struct TraceStart {
  // The first bytes, unpacked.
  std::string bytes;
  // The first line that is not blank or a comment, up to any '|'. Empty in a binary file.
  std::string line;
};

// What the records of a trial say beyond the fact that they could be read.
enum class Fit : uint8_t {
  unlikely,  // The format's own tools would not have written them.
  possible,  // They would, but so would too many others.
  likely,
};

class TraceFormat {
 public:
  virtual ~TraceFormat() = default;

  // Whether a file that starts so is worth a trial. Of those that are, the one that reads furthest
  // wins.
  [[nodiscard]] virtual bool recognises(const TraceStart& start) const = 0;
  // These two are asked after the trial. An assumption is worded to follow the trace's name, and
  // becomes a warning unless trace.format names the format.
  [[nodiscard]] virtual Fit fit() const { return Fit::likely; }
  [[nodiscard]] virtual std::string assumption() const { return {}; }

  // open() comes before all that follows. It and read() throw BadRecord for a fault at place().
  virtual void open(InputFile file) = 0;
  [[nodiscard]] virtual TraceOrigin origin() const = 0;
  // Passes one record on, or returns false at the end.
  virtual bool read(TraceSink& sink) = 0;
  // Of the latest record, such as "line 7".
  [[nodiscard]] virtual std::string place() const = 0;
  // Adds anything that could mislead in the records read, worded to follow the trace's name.
  virtual void warn(std::vector<std::string>& /*warnings*/) const {}
  virtual void serialize(Archive& archive) = 0;
};

inline Axis<TraceFormat> trace_format{trace_section,
                                      "trace.format",
                                      "auto",
                                      "The format of the traces.",
                                      {{"auto", "Recognised from each file's content."}}};

}  // namespace secnvm
