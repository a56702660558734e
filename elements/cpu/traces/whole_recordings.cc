#include "traces/whole_recordings.h"

#include <filesystem>
#include <set>

#include "traces/trace_reader.h"

namespace secnvm {
namespace {

// Zero for anything that is no thread of a recording.
uint64_t recording_of(const Settings& settings, const std::string& path) {
  std::error_code ignored;
  if (!std::filesystem::is_regular_file(path, ignored)) return 0;
  try {
    return TraceReader(settings, path).origin().recording;
  } catch (const InputError&) {
    return 0;
  }
}

std::filesystem::path resolved(const std::string& path) {
  std::error_code ignored;
  return std::filesystem::weakly_canonical(path, ignored);
}

}  // namespace

void warn_of_broken_recordings(const Settings& settings, const std::vector<std::string>& paths,
                               std::vector<std::string>& warnings) {
  std::set<std::filesystem::path> given;
  for (const std::string& path : paths) given.insert(resolved(path));
  for (const std::string& first : std::set(paths.begin(), paths.end())) {
    // Recognising a trace reads thousands of its records, and most have no sibling.
    if (recording_of(settings, first + ".1") == 0) continue;
    const uint64_t recording = recording_of(settings, first);
    for (size_t thread = 1; recording != 0; ++thread) {
      const std::string path = first + "." + std::to_string(thread);
      const uint64_t its_recording = recording_of(settings, path);
      if (its_recording == 0) break;
      const bool belongs = its_recording == recording;
      if (belongs == (given.count(resolved(path)) != 0)) continue;
      std::string& warning = warnings.emplace_back("trace '" + path);
      warning += belongs ? "' was not given, but is a thread of the same recording as '"
                         : "' is from another recording than '";
      warning += first + "'";
    }
  }
}

}  // namespace secnvm
