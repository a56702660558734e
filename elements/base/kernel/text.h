// Small pieces of error messages.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace secnvm {

// Users' text in single quotes, cut short, with control characters and stray bytes spelled out.
std::string in_quotes(std::string_view text);

std::string hexadecimal(uint64_t value);
std::string lower_case(std::string_view text);
std::string_view trimmed(std::string_view text);
std::string joined(const std::vector<std::string>& parts, std::string_view separator);

// The candidate that the fewest edits turn `name` into.
std::string nearest(std::string_view name, const std::vector<std::string>& candidates);

}  // namespace secnvm
