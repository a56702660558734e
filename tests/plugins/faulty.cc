// A plug-in that makes the mistake which the environment variable FAULT names.
#include <cstdlib>

#include "policies/replacement/replacement.h"

namespace secnvm {
namespace {

class First final : public Replacement {
 public:
  const CacheWay* victim(const CacheWay* first, const CacheWay* /*end*/) override { return first; }
};

void declare_count(const char* key, const char* usual, const char* most) {
  static const Count count{replacement_section, key, usual, "0", most, "Two\nlines."};
}

const bool registered = [] {
  const char* given = std::getenv("FAULT");
  const std::string fault = given != nullptr ? given : "";
  if (fault == "abort") std::abort();
  if (fault == "exit") std::exit(0);
  if (fault == "throw") throw 1;
  if (fault == "statistic") replacement_section.sum("instructions", "", "");
  declare_count(fault == "key" ? "wpq.entries" : "first.unused", fault == "default" ? "10" : "1",
                fault == "bound" ? "9ns" : "9");
  return replacement_axis.add<First>(fault == "choice"     ? "lru"
                                     : fault == "capitals" ? "First"
                                                           : "first",
                                     "Always the first way.");
}();

}  // namespace
}  // namespace secnvm
