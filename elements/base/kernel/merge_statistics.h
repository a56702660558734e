// A buffer's merge rate. A page's re-encryption is counted apart, since its run of neighbouring
// blocks says nothing about the program.
#pragma once

#include <string>

#include "kernel/commit.h"
#include "kernel/section.h"

namespace secnvm {

class MergeStatistics {
 public:
  // Declares NAME.ITEMS, NAME.merges and NAME.merge_rate, and the same under NAME.reencryption.
  MergeStatistics(Section& section, const std::string& name, const std::string& items,
                  const std::string& what)
      : program_(section, name, items, "The program's " + what),
        reencryption_(section, name + ".reencryption", items, "Re-encryptions' " + what) {}

  void count(Statistics& statistics, Origin origin, bool merged) const {
    if (origin == Origin::warm_up) return;
    const Family& family = origin == Origin::program ? program_ : reencryption_;
    statistics.add(family.offered);
    if (merged) statistics.add(family.merges);
  }

 private:
  struct Family {
    Family(Section& section, const std::string& name, const std::string& items,
           const std::string& what)
        : offered(section.sum(name + "." + items, items, what + ".")),
          merges(section.sum(name + ".merges", items, what + ", and merged.")) {
      section.ratio(name + ".merge_rate", "fraction", what + ": the share that merged.", merges,
                    offered);
    }

    Statistic offered;
    Statistic merges;
  };

  Family program_;
  Family reencryption_;
};

}  // namespace secnvm
