// What the programs in this folder take: PROGRAM [FOLDER] [KEY=VALUE]...
#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "kernel/parameters.h"
#include "kernel/text.h"

namespace secnvm {

struct CommandLine {
  std::string folder;  // Empty, or ends in a slash.
  Settings settings;
};

inline CommandLine read_command_line(const std::vector<std::string>& words,
                                     const std::vector<std::string>& keys, Settings defaults) {
  CommandLine line{"", std::move(defaults)};
  for (const std::string& word : words) {
    const std::string key = word.substr(0, word.find('='));
    if (key == word) {
      line.folder = word + "/";
    } else if (std::find(keys.begin(), keys.end(), key) != keys.end()) {
      line.settings[key] = word.substr(key.size() + 1);
    } else {
      throw InputError(in_quotes(key) + " is not one of " + joined(keys, ", "));
    }
  }
  return line;
}

}  // namespace secnvm
