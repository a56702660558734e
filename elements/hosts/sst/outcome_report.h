// What a run under sst leaves behind: a summary for a person, a file for a program, a status.
#pragma once

#include <optional>
#include <string>

#include "hosts/sst/ending.h"
#include "kernel/host.h"
#include "kernel/parameters.h"

namespace secnvm {

// Parameters that the conductor has under SST only.
inline Section sst_section;

inline const Text outcome_file{
    sst_section, "sst.outcome_file", "",
    "Where to write the run's status, warnings and statistics as JSON. Empty for nowhere."};

inline const Text chosen_keys{
    sst_section, "sst.chosen_keys", "",
    "The keys that the user set, with spaces between. Those that no unit reads get a warning."};

void warn_of_unread_keys(Outcome& outcome, const Settings& settings);

// Empties the file, so that a wrong path shows before the run and no older result outlives it.
void prepare_outcome_file(const Settings& settings);

// There is no outcome if SST stopped the run, as with --stop-at or Ctrl-C.
ExitStatus report_outcome(const std::optional<Outcome>& outcome, const Settings& settings);

}  // namespace secnvm
