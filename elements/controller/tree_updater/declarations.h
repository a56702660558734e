// The TreeUpdater's ports, timers, parameters and statistics.
#pragma once

#include "kernel/host.h"
#include "kernel/parameters.h"

namespace secnvm::tree_updater {

inline constexpr Port lane_port{1};
inline constexpr Port queue_port{2};
inline constexpr Port cache_port{3};
inline constexpr Port engine_port{4};

enum TimerKind : uint32_t { fill_hashed, fill_checked, node_hashed, job_due };

inline Section section;

inline const Count max_misses{section, "metadata_cache.max_misses",
                              "32",    "1",
                              "4096",  "Metadata blocks being read from NVM at once. Others wait."};

inline const Flag misses_stall{
    section, "tree.misses_stall", "false",
    "A serial or pipelined update pays for a missing tree node when its turn comes, as in PLP, "
    "although the node was fetched ahead."};

inline const Flag flush_at_end{
    section, "metadata_cache.flush_at_end", "false",
    "The run ends in an orderly shutdown, which writes back all dirty metadata. That is counted."};

inline const bool marked =
    timing_only(max_misses) && timing_only(misses_stall) && timing_only(flush_at_end);

inline const Statistic levels =
    section.maximum("tree.levels", "levels", "Levels of the tree, counters included.");
inline const Statistic node_updates =
    section.sum("tree.node_updates", "hashes",
                "Hashes or counters put into a parent or the root, for any reason.");
inline const Statistic coalesced_updates = section.sum(
    "tree.coalesced_updates", "updates", "Updates that left the rest of their path to the next.");
inline const Statistic hash_time = section.sum(
    "tree.hash_time_ps", "ps",
    "The hashes of updates, small tree included, end to end. With the serial schedule, a run "
    "cannot be shorter than this.");
inline const Statistic dirty_at_end =
    section.final_sum("metadata_cache.dirty_at_end", "blocks",
                      "Metadata blocks left dirty on chip, whose writes the run does not count.");
inline const Statistic verifications = section.sum(
    "tree.verifications", "blocks", "Counter blocks and nodes checked against their parent.");
inline const Statistic schedule_wait = section.sum(
    "tree.schedule_wait_ps", "ps", "Time that ready updates waited for the hash hardware.");
inline const Statistic room_stalls =
    section.sum("tree.room_stalls", "updates", "Updates that found the PUB or shadow table full.");
inline const Statistic merged_misses =
    section.sum("metadata_cache.merged_misses", "lookups",
                "Lookups that joined a fetch already under way. The cache counts them as hits.");
inline const Statistic delayed_misses =
    section.sum("metadata_cache.delayed_misses", "blocks",
                "Fetches that waited for metadata_cache.max_misses.");

}  // namespace secnvm::tree_updater
