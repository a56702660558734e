#include "hosts/sst/outcome_report.h"

#include <array>
#include <cerrno>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <iomanip>
#include <iostream>
#include <sstream>

#include "hosts/outcome.h"
#include "kernel/text.h"

namespace secnvm {
namespace {

// Each is 0 in a healthy run.
constexpr std::array failure_counters = {"integrity.failures", "pad.reuses", "core.wrong_values"};

// By its mode, since root could open it all the same.
bool is_read_only(const std::string& path) {
  namespace fs = std::filesystem;
  std::error_code absent;
  const fs::file_status status = fs::status(path, absent);
  return fs::is_regular_file(status) &&
         (status.permissions() & fs::perms::owner_write) == fs::perms::none;
}

void write_outcome_file(const Settings& settings, const std::string& text) {
  if (outcome_file(settings).empty()) return;
  if (is_read_only(outcome_file(settings))) {
    outcome_file.refuse(settings, "cannot write: it is read-only");
  }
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
          << Json(value).text << '\n';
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
      status = complain("the run failed: " + name + " is " + Json(found->second).text,
                        ExitStatus::failed);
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
  if (!unread.empty()) outcome.warnings.push_back(warning_about_unread(joined(unread, ", ")));
}

void prepare_outcome_file(const Settings& settings) { write_outcome_file(settings, ""); }

ExitStatus report_outcome(const std::optional<Outcome>& outcome, const Settings& settings) {
  if (!outcome) {
    return complain("SST stopped before the run was over, so there is no result",
                    ExitStatus::failed);
  }
  const ExitStatus status = print_outcome(*outcome);
  try {
    write_outcome_file(settings, as_json(*outcome).text + "\n");
  } catch (const InputError& error) {
    // A path that was refused at the start has had its message.
    if (outcome->message != error.what()) return complain(error.what(), ExitStatus::bad_input);
  }
  return status;
}

}  // namespace secnvm
