// Where a request's latency goes. Work overlaps, so a part gets only the time that it adds to the
// parts before it, and the parts add up to the whole.
#pragma once

#include <algorithm>
#include <array>

#include "kernel/section.h"
#include "kernel/unit.h"

namespace secnvm {

struct LatencyPart {
  // `request` is "read" or "write".
  LatencyPart(Section& section, const std::string& request, const char* part, std::string meaning)
      : name(part),
        stem("latency." + request + "." + part),
        help("Of latency." + request + "_ns: " + std::move(meaning)),
        total(section.sum(stem + "_total_ps", "ps", stem + "_ns, added up over the requests.")) {}

  void declare_mean(Section& section, Statistic requests) const {
    section.ratio(stem + "_ns", "ns", help, total, requests, nanoseconds_per_picosecond);
  }

  const char* name;
  std::string stem;
  std::string help;
  Statistic total;
};

// Shares out the time from `start` until `now` among the parts of one request, in their order.
class LatencySplit {
 public:
  LatencySplit(Outlet unit, Work work, Time start)
      : tally_(unit.tally()),
        slices_(unit.slices()),
        work_(work),
        reached_(start),
        now_(unit.now()) {}

  // A part that was done before the earlier ones gets nothing.
  void until(Time done, const LatencyPart& part) {
    const Time length = std::clamp(done, reached_, now_) - reached_;
    tally_.add(part.total, length);
    skip(length, part.name);
  }
  // Another unit has counted this.
  void skip(Time length, const char* name) {
    reached_ += length;
    slices_.part(work_, name, now_ - reached_);
  }

 private:
  Statistics& tally_;
  Slices slices_;
  Work work_;
  Time reached_;
  Time now_;
};

// Those of the EncryptionEngine and the TreeUpdater, which both count into some of them.
namespace write_part {

inline Section section;

inline const LatencyPart admission{section, "write", "admission", "waiting to be admitted."};
inline const LatencyPart metadata{
    section, "write", "metadata",
    "getting the counter block, and any wait for MAC block and tree nodes beyond the encryption."};
inline const LatencyPart order{
    section, "write", "order",
    "waiting for older writes, for older reads of its block, or for a re-encryption."};
inline const LatencyPart crypto{section, "write", "crypto", "making the pad and the MAC."};
inline const LatencyPart tree_wait{
    section, "write", "tree_wait",
    "waiting for the schedule to run its hashes, or for the update that it coalesced with."};
inline const LatencyPart tree{section, "write", "tree",
                              "the hashes of its tree update and of its recovery aid."};
inline const LatencyPart room{section, "write", "room",
                              "waiting for room in the PUB or the shadow table."};
inline const LatencyPart queue{section, "write", "queue",
                               "waiting for the write-pending queue to accept its commit."};

inline const std::array all = {&admission, &metadata, &order, &crypto,
                               &tree_wait, &tree,     &room,  &queue};

}  // namespace write_part

namespace read_part {

inline Section section;

inline const LatencyPart admission{section, "read", "admission",
                                   "waiting to be admitted, or for a re-encryption."};
inline const LatencyPart data{section, "read", "data", "fetching the ciphertext."};
inline const LatencyPart metadata{section, "read", "metadata",
                                  "the wait for counter, MAC and their verification beyond that."};
inline const LatencyPart pad{section, "read", "pad", "the wait for the pad beyond both."};
inline const LatencyPart mac_check{section, "read", "mac_check",
                                   "checking the MAC, beyond the pad."};

inline const std::array all = {&admission, &data, &metadata, &pad, &mac_check};

}  // namespace read_part
}  // namespace secnvm
