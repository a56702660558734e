#include "hosts/sst/outcome_report.h"

#include <array>
#include <cerrno>
#include <charconv>
#include <cstring>
#include <fstream>
#include <iomanip>
#include <iostream>
#include <sstream>

#include "hosts/unread_keys.h"
#include "kernel/text.h"

namespace secnvm {
namespace {

constexpr int outcome_format = 1;

// Each is 0 in a healthy run.
constexpr std::array failure_counters = {"integrity.failures", "pad.reuses", "core.wrong_values"};

// The fewest digits that read back as the same number. A ratio keeps its point.
std::string number(const Summary::mapped_type& value) {
  if (const auto* whole = std::get_if<uint64_t>(&value)) return std::to_string(*whole);
  std::array<char, 32> digits{};
  std::string text(digits.data(),
                   std::to_chars(digits.begin(), digits.end(), std::get<double>(value)).ptr);
  return text.find_first_of(".e") == std::string::npos ? text + ".0" : text;
}

std::string json_string(const std::string& text) {
  std::ostringstream out;
  out << '"' << std::hex << std::setfill('0');
  for (const char letter : text) {
    if (letter == '"' || letter == '\\' || static_cast<unsigned char>(letter) < ' ') {
      out << "\\u" << std::setw(4) << static_cast<int>(letter);
    } else {
      out << letter;
    }
  }
  return out.str() + '"';
}

template <class Texts>
std::string json_list(const Texts& texts) {
  std::vector<std::string> items;
  items.reserve(texts.size());
  for (const std::string& text : texts) items.push_back(json_string(text));
  return "[" + joined(items, ", ") + "]";
}

std::string as_json(const Outcome& outcome) {
  constexpr std::array statuses = {"finished", "stalled", "bad_input"};
  std::vector<std::string> stats;
  for (const auto& [name, value] : outcome.statistics) {
    stats.push_back("\n  " + json_string(name) + ": " + number(value));
  }
  std::vector<std::string> mechanisms;
  for (const auto& [name, first] : outcome.mechanisms) {
    mechanisms.push_back(json_string(name) + ": " +
                         (first == Time::max() ? "null" : std::to_string(first.count())));
  }
  return "{\"format\": " + std::to_string(outcome_format) +
         ",\n \"status\": " + json_string(statuses[static_cast<size_t>(outcome.status)]) +
         ",\n \"message\": " + json_string(outcome.message) +
         ",\n \"warnings\": " + json_list(outcome.warnings) +
         ",\n \"keys_read\": " + json_list(outcome.keys_read) + ",\n \"mechanisms\": {" +
         joined(mechanisms, ", ") + "}" + ",\n \"stats\": {" + joined(stats, ",") + "}}\n";
}

void write_outcome_file(const Settings& settings, const std::string& text) {
  if (outcome_file(settings).empty()) return;
  std::ofstream file(outcome_file(settings));
  file << text << std::flush;
  if (!file) outcome_file.refuse(settings, std::string("cannot write: ") + std::strerror(errno));
}

void print_summary(const Summary& statistics) {
  std::ostringstream out;
  out << "secnvm: the run finished\n";
  for (const auto& [name, value] : statistics) {
    if (name == "time_ns" || name == "instructions" || name.rfind("nvm.writes.", 0) == 0) {
      out << "  " << std::left << std::setw(22) << name << std::right << std::setw(16)
          << number(value) << '\n';
    }
  }
  std::cout << out.str() << std::flush;
}

ExitStatus complain(const std::string& message, ExitStatus status) {
  std::cerr << "secnvm: " + message + "\n";
  return status;
}

ExitStatus print_outcome(const Outcome& outcome) {
  if (outcome.status == Outcome::Status::bad_input) {
    return complain(outcome.message, ExitStatus::bad_input);
  }
  if (outcome.status == Outcome::Status::stalled) {
    return complain(outcome.message, ExitStatus::failed);
  }
  print_summary(outcome.statistics);
  ExitStatus status = ExitStatus::fine;
  for (const std::string& warning : outcome.warnings) complain("warning: " + warning, status);
  for (const std::string name : failure_counters) {
    const auto found = outcome.statistics.find(name);
    if (found != outcome.statistics.end() && std::get<uint64_t>(found->second) > 0) {
      status =
          complain("the run failed: " + name + " is " + number(found->second), ExitStatus::failed);
    }
  }
  return status;
}

}  // namespace

void warn_of_unread_keys(Outcome& outcome, const Settings& settings) {
  if (outcome.status == Outcome::Status::bad_input) return;
  std::vector<std::string> unread;
  std::istringstream chosen(chosen_keys(settings));
  for (std::string key; chosen >> key;) {
    if (outcome.keys_read.count(key) == 0) unread.push_back(key);
  }
  if (!unread.empty()) outcome.warnings.push_back(warning_about_unread(unread));
}

void prepare_outcome_file(const Settings& settings) { write_outcome_file(settings, ""); }

ExitStatus report_outcome(const std::optional<Outcome>& outcome, const Settings& settings) {
  if (!outcome) {
    return complain("SST stopped before the run was over, so there is no result",
                    ExitStatus::failed);
  }
  const ExitStatus status = print_outcome(*outcome);
  try {
    write_outcome_file(settings, as_json(*outcome));
  } catch (const InputError& error) {
    // A path that was refused at the start has had its message.
    if (outcome->message != error.what()) return complain(error.what(), ExitStatus::bad_input);
  }
  return status;
}

}  // namespace secnvm
