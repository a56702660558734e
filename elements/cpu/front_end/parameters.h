// The keys of the cores and their caches. Thoth's Table I gives the number of cores and the
// caches; it leaves the core's width and queues open, so those are typical of an x86 core.
#pragma once

#include "kernel/machine.h"

namespace secnvm {

inline Section front_end_section;

inline const Count core_count{front_end_section,
                              "cores",
                              "4",
                              "1",
                              "1024",
                              "Cores, over all groups. Each runs one workload or trace."};
inline const Count core_groups{
    front_end_section,
    "core_groups",
    "1",
    "1",
    "1024",
    "Groups that split the cores and the last-level cache evenly. They share no data, so each "
    "can run on its own MPI rank."};
inline const Count placement_group{
    front_end_section, "placement.group", "0", "0", "1023", "Which of the core groups this is."};

inline const Count core_issue_width{front_end_section,
                                    "core.issue_width",
                                    "4",
                                    "1",
                                    "64",
                                    "Instructions that a core issues in a cycle."};
inline const Count core_reorder_window{
    front_end_section,
    "core.reorder_window",
    "192",
    "1",
    "65536",
    "Instructions in flight, counted from the oldest unfinished load or fence."};
inline const Count core_load_queue{
    front_end_section, "core.load_queue", "32", "1", "4096", "Loads that a core has in flight."};
inline const Count core_store_buffer{
    front_end_section,
    "core.store_buffer",
    "32",
    "1",
    "4096",
    "Stores that a core has in flight, with the flushes and fences between them."};
inline const Count core_flush_queue{
    front_end_section, "core.flush_queue", "16", "1", "4096", "Flushes that a core has in flight."};
inline const Duration core_misprediction_penalty{
    front_end_section,
    "core.misprediction_penalty",
    "16cycles",
    "0ps",
    "10us",
    "From when a mispredicted branch has its operands until the core issues again."};
inline const Count tlb_entries{
    front_end_section,
    "tlb.entries",
    "1536",
    "0",
    "1048576",
    "Pages of any size in each core's TLB. With 0, translation is free."};
inline const Count tlb_ways{front_end_section,          "tlb.ways", "12", "1", "1024",
                            "Associativity of the TLB."};
inline const Choice core_flush{
    front_end_section,
    "core.flush",
    "clwb",
    "The instruction that flushes a line, unless a trace has clflushopt or clflush.",
    {{"clwb", "The line stays in the caches."}, {"clflushopt", "The line leaves the caches."}}};
inline const Choice core_persistency{
    front_end_section,
    "core.persistency",
    "explicit",
    "What makes a store durable, besides its eviction.",
    {{"explicit", "Only a flush."},
     {"strict", "Each store is written through, and they persist in program order."},
     {"epoch", "The lines stored to are written back as each epoch ends, epoch after epoch."}}};
inline const Count core_epoch_stores{
    front_end_section,
    "core.epoch_stores",
    "32",
    "0",
    "1000000",
    "An epoch ends at a fence, or after so many persistent stores. With 0, only at a fence."};
inline const Flag core_persistent_stack{
    front_end_section, "core.persistent_stack", "false",
    "Whether strict and epoch persistency cover stores to the stack."};
inline const Duration core_run_ahead{
    front_end_section,
    "core.run_ahead",
    "200ns",
    "0ps",
    "10us",
    "How far a core may get ahead of the others while it stays in its private caches. Zero is "
    "exact, and slower."};

// NAME.size, NAME.ways and NAME.latency.
struct CacheParameters {
  CacheParameters(const std::string& name, const std::string& which, const char* default_size,
                  const char* largest_size, const char* default_ways, const char* default_latency)
      : size(front_end_section, name + ".size", default_size, "64B", largest_size,
             "Capacity of " + which + "."),
        ways(front_end_section, name + ".ways", default_ways, "1", "1024",
             "Associativity of " + which + "."),
        latency(front_end_section, name + ".latency", default_latency, "0ps", "10us",
                "A look-up in " + which + ", on top of the levels above it.") {}

  Size size;
  Count ways;
  Duration latency;
};

inline const CacheParameters l1_parameters{
    "l1", "each core's L1 data cache", "64KiB", "16MiB", "2", "2cycles"};
inline const CacheParameters l2_parameters{"l2",      "each core's L2 cache", "2MiB", "64MiB", "8",
                                           "20cycles"};
inline const CacheParameters llc_parameters{
    "llc", "the last-level cache", "16MiB", "4GiB", "16", "32cycles"};
inline const Count l1_prefetch_degree{
    front_end_section,
    "l1.prefetch_degree",
    "0",
    "0",
    "16",
    "Lines of a constant stride that are prefetched into the L1. With 0, none."};
inline const Count l2_prefetch_degree{
    front_end_section,
    "l2.prefetch_degree",
    "0",
    "0",
    "16",
    "Lines of a constant stride that are prefetched into the L2, after the L1's. With 0, none."};
inline const Count prefetch_streams{
    front_end_section,
    "prefetch.streams",
    "32",
    "1",
    "1024",
    "The most recently used 4 KiB pages, in each of which a core's prefetchers follow a stride."};
inline const Count llc_write_backs{
    front_end_section,
    "llc.write_backs",
    "32",
    "1",
    "4096",
    "With so many of a group's evictions unacknowledged, accesses to its last-level cache wait."};

inline const bool front_end_marked =
    timing_only(core_issue_width) && timing_only(core_reorder_window) &&
    timing_only(core_load_queue) && timing_only(core_store_buffer) &&
    timing_only(core_flush_queue) && timing_only(llc_write_backs) &&
    timing_only(core_misprediction_penalty);

// Python's functions read these. They warm a machine before they make its units.
inline const Choice warmup_mode{
    graph_section,
    "warmup.mode",
    "functional",
    "How the warm-up is simulated.",
    {{"functional", "Without time, and with real bytes made at its end."},
     {"detailed", "Like the measured part, and many times slower."}}};
inline const CountOrAuto warmup_cap{
    graph_section,
    "warmup.max_operations",
    "4096",
    "1000000000000",
    always<0>,
    "The longest automatic warm-up, for each core. With auto, some minutes of work."};
inline const Choice warmup_fills_pub{
    graph_section,
    "warmup.fill_pub",
    "auto",
    "Whether, after a functional warm-up, the controllers take its requests again until the PUB is "
    "at its threshold (Thoth, section V-A).",
    {{"auto", "If a trace or a recording is too short to fill it, and that changes the traffic."},
     {"true", "Always."},
     {"false", "Never."}}};
inline const CountOrAuto placements{
    graph_section,
    "placements",
    "1",
    "100",
    always<1>,
    "Seeds, each with its own placement of pages, that share the measured operations. With auto, "
    "three after an automatic warm-up, and one after a length that you set."};

}  // namespace secnvm
