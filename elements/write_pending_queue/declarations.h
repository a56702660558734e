// The WritePendingQueue's ports, parameters and statistics.
#pragma once

#include "kernel/host.h"
#include "kernel/parameters.h"
#include "kernel/statistics_by_kind.h"

namespace secnvm::wpq {

inline constexpr Port nvm_port{1};
inline constexpr Port lane_port{2};
inline constexpr Port reader_port{3};

inline Section section;
inline const Share drain_threshold{
    section, "wpq.drain_threshold",
    "50%",   "0%",
    "100%",  "Entries wait for coalescing until they fill more than this share."};

inline const Flag merges{section, "wpq.merge", "true",
                         "A write merges into a waiting entry for its block."};
inline const Count write_queue{
    section, "wpq.write_queue",
    "128",   "1",
    "4096",  "With wpq.two_step, blocks of complete persists on their way to the NVM."};

inline const Count metadata_entries{
    section,
    "wpq.metadata_entries",
    "0",
    "0",
    "4096",
    "Entries for metadata alone, as in SCUE; the others then hold only data. 0: all are shared."};

inline const Statistic commits = section.sum("wpq.commits", "commits", "Commits accepted.");
inline const StatisticsByKind coalesced{section, "wpq.coalesced",
                                        "that merged into a waiting entry, or removed it"};
inline const Statistic forwarded_reads =
    section.sum("wpq.forwarded_reads", "blocks", "Reads served from the queue.");
inline const Statistic stalls =
    section.sum("wpq.stalls", "commits", "Commits that waited for room.");
inline const Statistic stall_time =
    section.sum("wpq.stall_ps", "ps", "Time that commits waited for room, added up.");
inline const Statistic pad_reuses =
    section.sum("pad.reuses", "blocks",
                "Ciphertexts committed under a counter no greater than their block's last, "
                "warm-up included. 0 in a healthy run.");

}  // namespace secnvm::wpq
