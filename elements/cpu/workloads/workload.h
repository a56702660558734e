// The built-in workloads, and the keys that all of them share. Each registers from its own file.
//
//   an address pattern   one function                  as in stream.cc
//   a key-value index    an Index                      structures/hashmap.cc
//   another structure    the structure and its Model   structures/queue.cc
//   a graph algorithm    one step                      irregular/bfs.cc
//   anything else        an OperationSource            access_generator.h
// A source counts its operations with a WorkloadProgress, and fills each Batch. A Heap turns its
// offsets into addresses, and is paged as persistent data unless it is given Mapping::anonymous.
#pragma once

#include <algorithm>
#include <memory>

#include "kernel/axis.h"
#include "kernel/parameters.h"
#include "kernel/tally.h"
#include "workloads/operation.h"

namespace secnvm {

class Workload {
 public:
  virtual ~Workload() = default;

  [[nodiscard]] virtual std::unique_ptr<OperationSource> source(const Settings& settings,
                                                                uint64_t core,
                                                                uint64_t cores) const = 0;
};

// Its sources are made from the settings, the core, the number of cores, and then `arguments`.
template <class Source, auto... arguments>
class WorkloadOf final : public Workload {
 public:
  [[nodiscard]] std::unique_ptr<OperationSource> source(const Settings& settings, uint64_t core,
                                                        uint64_t cores) const override {
    return std::make_unique<Source>(settings, core, cores, arguments...);
  }
};

// Its unit must also list machine_section (kernel/machine.h).
inline Section workload_section;

inline Axis<Workload> workload{workload_section, "workload", "btree",
                               "What each core runs, on a heap of its own."};
inline const CountOrAuto workload_operations{
    workload_section,
    "workload.operations",
    "1",
    "1000000000000",
    always<10000>,
    "Measured operations per core: transactions; accesses for random and stream; vertices for "
    "pagerank, bfs and components; swaps tried for anneal; thousands of instructions for synthetic "
    "and the stand-ins. With auto, enough for 20 batches."};
// Thoth §V-A warms with 5000 transactions.
inline uint64_t short_warmup(const Settings& settings) {
  return std::min<uint64_t>(workload_operations(settings), 5000);
}
inline const CountOrAuto workload_warmup{
    workload_section,
    "workload.warmup",
    "0",
    "1000000000000",
    short_warmup,
    "Operations per core before the measurement. With auto, until the machine is steady."};
inline const Size workload_footprint{
    workload_section,
    "workload.footprint",
    "64MiB",
    "4KiB",
    "64TiB",
    "The heap of each core. It sets the key range, length or graph size; a run may fill far less."};

inline const Statistic operations_begun = workload_section.sum(
    "core.operations", "operations",
    "The workload's operations, or the traces' loads, stores, flushes and fences.");

// A batch of the warm-up ends at each multiple of so many operations, since a warm-up whose length
// is yet to be found may end at any of them.
inline constexpr uint64_t warmup_grain = 256;

// How far one core has come through workload.warmup and then workload.operations.
class WorkloadProgress {
 public:
  explicit WorkloadProgress(const Settings& settings)
      : warmup_(workload_warmup(settings)), total_(warmup_ + workload_operations(settings)) {}

  [[nodiscard]] uint64_t total() const { return total_; }
  [[nodiscard]] bool warming_up() const { return done_ < warmup_; }
  [[nodiscard]] bool finished() const { return done_ >= total_; }
  // The most that the next batch may hold.
  [[nodiscard]] uint64_t left_in_phase() const {
    if (!warming_up()) return total_ - done_;
    return std::min(warmup_ - done_, warmup_grain - done_ % warmup_grain);
  }
  // Counts an operation, and gives its number, from 0.
  uint64_t advance() {
    tally_.add(operations_begun);
    return done_++;
  }

  void serialize(Archive& archive) { archive(done_); }

 private:
  uint64_t warmup_;
  uint64_t total_;
  uint64_t done_ = 0;
  Tally tally_;
};

// The operations of core `core` out of `cores`. Throws an InputError for settings that do not fit.
std::unique_ptr<OperationSource> make_workload(const Settings& settings, uint64_t core,
                                               uint64_t cores);

}  // namespace secnvm
