// The lines that Valgrind itself writes among a tool's records.
#pragma once

#include "kernel/text.h"
#include "traces/checked_fields.h"

namespace secnvm {

struct ValgrindMessage {
  uint64_t process = 0;
  std::string_view text;
};

// A message starts ==pid==, --pid-- or **pid**, where a time stamp and a space may precede the pid.
inline std::optional<ValgrindMessage> valgrind_message_in(std::string_view line) {
  line = trimmed(line);
  const std::string_view mark = line.substr(0, 2);
  if (mark != "==" && mark != "--" && mark != "**") return std::nullopt;
  const size_t end = line.find(mark, 2);
  if (end == std::string_view::npos) return std::nullopt;
  const std::string_view inside = line.substr(2, end - 2);
  const std::optional<uint64_t> process =
      parse_digits(inside.substr(inside.find_last_of(" \t") + 1), 10);
  if (!process) return std::nullopt;
  return ValgrindMessage{*process, trimmed(line.substr(end + 2))};
}

}  // namespace secnvm
