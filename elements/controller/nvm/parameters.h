// The PCM device. Thoth's Table I gives the two array latencies, which are those of gem5's
// NVM_2400_1x64; the mapping, the row and the way to write are that model's too. The ranks and the
// interface timings are those of SecPM's and PLP's tables.
#pragma once

#include "kernel/parameters.h"

namespace secnvm::nvm {

inline Section section;

inline const Count ranks{section, "nvm.ranks", "2", "1", "64", "Ranks on each channel."};
inline const Count banks{
    section,
    "nvm.banks",
    "8",
    "1",
    "1024",
    "Banks in each rank, so a channel has nvm.ranks times as many. They set the write bandwidth."};
inline const Size row_size{section, "nvm.row_size", "256B", "64B", "64KiB", "A bank's row buffer."};
inline const Size bank_run{
    section,
    "nvm.bank_run",
    "0B",
    "0B",
    "1GiB",
    "Where neighbouring blocks share a row: the neighbouring bytes that share a bank, if that is "
    "several rows. 0B: one row."};
inline const Choice mapping{
    section,
    "nvm.mapping",
    "row-rank-bank-column",
    "How a channel's addresses fall on ranks, banks and rows, from the highest bits down.",
    {{"row-rank-bank-column", "Neighbouring blocks share a row, as in gem5 and NVMain."},
     {"row-column-rank-bank", "Neighbouring blocks lie in neighbouring banks."},
     {"row-rank-bank-column-hashed", "As without `hashed`, with the banks rotated by the row."},
     {"row-column-rank-bank-hashed", "As without `hashed`, with the banks rotated by the row."}}};
inline const Choice write_mode{
    section,
    "nvm.write_mode",
    "direct",
    "What a write needs of the row buffer, and what its bank can do during nvm.write_latency.",
    {{"direct", "A write need not read its row first, and its bank waits: gem5's tWRITE."},
     {"pulse", "A write that misses reads its row first, and its bank waits: NVMain's tWP."},
     {"recovery", "A write that misses reads its row first, and that row takes hits: tWR."}}};

inline const Duration read_latency{section, "nvm.read_latency",
                                   "150ns", "0ps",
                                   "100us", "Reading a row of the array into its buffer (tRCD)."};
inline const Duration write_latency{
    section, "nvm.write_latency", "500ns", "0ps", "100us", "Writing a block into the array."};
inline const Duration t_cl{section, "nvm.t_cl",
                           "15ns",  "0ps",
                           "10us",  "From reading the row buffer until data is on the bus (tCL)."};
inline const Duration t_cwd{section, "nvm.t_cwd",
                            "13ns",  "0ps",
                            "10us",  "From a write command until its data is on the bus (tCWD)."};
inline const Duration t_burst{section, "nvm.t_burst", "5ns",
                              "0ps",   "10us",        "The bus's time for each 64 bytes (tBURST)."};
inline const Duration t_faw{section, "nvm.t_faw",
                            "50ns",  "0ps",
                            "10us",  "A rank reads at most four rows in this window (tFAW)."};
inline const Duration t_wtr{
    section, "nvm.t_wtr", "7.5ns",
    "0ps",   "10us",      "From the end of a write's data until a read of that rank (tWTR)."};

}  // namespace secnvm::nvm
