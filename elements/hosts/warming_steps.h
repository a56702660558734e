// The functional warm-up, a step at a time, for python/secnvm/warming/steps.py. No step but the
// hand-over takes long, so Python sees Ctrl-C between them.
#pragma once

#include "hosts/json.h"
#include "kernel/settings.h"

namespace secnvm {

// A thread has one pass, one skim and one walk open at a time. `path` is a folder or a stream's
// file.
Json warming_step(const std::string& step, const std::string& path, const Settings& settings);

}  // namespace secnvm
