// Loads policies, workloads and trace formats that were built outside the tree.
#pragma once

#include <string>
#include <vector>

namespace secnvm {

// Must come before any unit is made. What a plug-in has registered cannot be taken back, so one
// that is refused ends the process, with one message and status 2. Python tries each in a process
// of its own first.
void load_plugin(const std::string& path) noexcept;

// Those in SECNVM_PLUGINS, with colons between them.
void load_plugins_of_environment();

// Their files' names without the folders, in the order loaded.
std::vector<std::string> loaded_plugins();

}  // namespace secnvm
