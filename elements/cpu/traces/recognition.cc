#include "traces/recognition.h"

#include "files/line_reader.h"
#include "kernel/text.h"
#include "traces/trace_summary.h"

namespace secnvm {
namespace {

// Formats that look alike can agree for long: USIMM and Prospero do until the first write.
constexpr uint64_t records_on_trial = 10000;

// How many records read without a fault. A file that ends before one has passed the whole trial,
// unless the format found nothing in it but messages.
uint64_t records_that_fit(TraceFormat& format, const std::string& path) {
  TraceSummary sink;
  uint64_t records = 0;
  try {
    format.open(InputFile("trace", path));
    while (records < records_on_trial && format.read(sink)) ++records;
    return sink.empty() ? std::min(records, records_on_trial - 1) : records_on_trial;
  } catch (const std::runtime_error&) {
    return records;
  }
}

// The formats that come furthest in the trial, and whether they pass it.
std::pair<std::vector<std::string>, bool> best_formats(const Settings& settings,
                                                       const std::string& path,
                                                       const TraceStart& start) {
  std::vector<std::string> best;
  uint64_t furthest = 0;
  for (const auto& [name, help] : trace_format.options()) {
    const std::unique_ptr<TraceFormat> format = make_format(settings, name);
    if (!format || !format->recognises(start)) continue;
    const uint64_t records = records_that_fit(*format, path);
    if (records > furthest) best.clear();
    if (records >= furthest) best.push_back(name);
    furthest = std::max(furthest, records);
  }
  return {best, furthest == records_on_trial};
}

std::string known_formats() {
  std::vector<std::string> names;
  for (const auto& [name, help] : trace_format.options()) {
    if (name != "auto") names.push_back(name);
  }
  return joined(names, ", ");
}

}  // namespace

std::string format_of(const Settings& settings, const std::string& path) {
  if (trace_format.make(settings)) return trace_format.canonical(settings);

  constexpr size_t bytes_of_start = 4096;
  InputFile file("trace", path);
  const std::string name = file.name();
  TraceStart start{std::string(file.peek(bytes_of_start).substr(0, bytes_of_start)), ""};
  // Binary formats go first, since their records can start like UTF-16 or any other signature.
  auto [best, passed] = best_formats(settings, path, start);
  if (best.empty()) {
    LineReader lines(std::move(file), true);
    start.line = lines.next_with_content();
    if (start.line.empty()) lines.refuse_file("is empty but for blank lines and comments");
    std::tie(best, passed) = best_formats(settings, path, start);
    if (best.empty()) {
      lines.refuse_line(in_quotes(start.line) + " starts no known format of trace (" +
                        known_formats() + "); a comment starts with '#'");
    }
  }
  if (passed && best.size() > 1) {
    throw InputError(name + " fits the formats " + joined(best, " and ") +
                     "; choose with --set trace.format=" + joined(best, " or trace.format="));
  }
  return best.front();
}

std::unique_ptr<TraceFormat> make_format(Settings settings, const std::string& name) {
  settings[trace_format.key()] = name;
  return trace_format.make(settings);
}

}  // namespace secnvm
