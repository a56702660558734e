// What the DDR4 device counts, beside the reads, writes and wear of every device.
#pragma once

#include "nvm/ddr4/parameters.h"

namespace secnvm::nvm::ddr4 {

inline const Statistic row_hits =
    section.sum("ddr4.row_hits", "blocks", "Reads and writes that found their row open.");
inline const Statistic row_misses =
    section.sum("ddr4.row_misses", "blocks", "Reads and writes that found their bank closed.");
inline const Statistic row_conflicts =
    section.sum("ddr4.row_conflicts", "blocks", "Reads and writes that had to close another row.");
inline const Statistic row_timeouts =
    section.sum("ddr4.row_timeouts", "rows", "Rows closed by ddr4.row_timeout.");
inline const Statistic refreshes =
    section.sum("ddr4.refreshes", "commands", "Refreshes of a rank, until the last request.");
inline const Statistic write_drains =
    section.sum("ddr4.write_drains", "batches", "Times that the held writes were drained.");
inline const Statistic bus_time =
    section.sum("ddr4.bus_busy_ps", "ps", "Time that data was on the bus.");
inline const Statistic reads_served =
    section.sum("ddr4.reads_served", "blocks", "Reads whose last burst was issued.");
inline const Statistic read_time = section.sum(
    "ddr4.read_ps", "ps", "From the arrival of each read to the end of its data, added up.");
inline const Statistic mean_read_time =
    section.ratio("ddr4.read_latency_ns", "ns", "Mean latency of a read at the device.", read_time,
                  reads_served, nanoseconds_per_picosecond);

}  // namespace secnvm::nvm::ddr4
