// What one unit did within the timeline's window, as a file that python/secnvm/timeline/ reads.
// Each unit has its own, so it does not matter which rank runs it.
#pragma once

#include <memory>

#include "kernel/observer.h"
#include "kernel/parameters.h"

namespace secnvm {

// Read by the hosts, for any unit.
inline Section timeline_section;

inline const Text timeline_log{timeline_section, "placement.timeline_log", "",
                               "Where this unit logs what it does. `run --timeline` sets it."};
inline const Interval timeline_start{timeline_section,
                                     "timeline.start",
                                     "0ps",
                                     "0ps",
                                     "1000s",
                                     "With --timeline: how long after the warm-up it starts."};
inline const Interval timeline_length{
    timeline_section, "timeline.length",
    "1000s",          "1ns",
    "1000s",          "With --timeline: the most simulated time that it shows."};
inline const Flag timeline_warmup{
    timeline_section, "timeline.warmup", "false",
    "With --timeline: count its time from the run's start, so that it can show the warm-up."};
inline const Size timeline_max_size{
    timeline_section, "timeline.max_size",
    "32MiB",          "64KiB",
    "16GiB",          "With --timeline: it is cut, with a warning, before it grows past this."};

// Null unless the settings name a log.
std::unique_ptr<Observer> make_unit_log(const Settings& settings);

}  // namespace secnvm
