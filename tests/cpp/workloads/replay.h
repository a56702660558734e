// Runs a workload's operations on a plain memory that can lose power.
#pragma once

#include <gtest/gtest.h>

#include <map>

#include "workloads/transactions/crash_checker.h"

namespace secnvm::workload_test {

using Kind = Operation::Kind;

inline const std::vector<std::string> structures = {"array",   "queue",  "btree",
                                                    "hashmap", "rbtree", "ctree"};

inline std::string name_of_parameter(const testing::TestParamInfo<std::string>& info) {
  return info.param;
}

// A run with no fill and no warm-up, unless `settings` has one.
inline Settings run_of(const std::string& name, uint64_t operations, Settings settings = {}) {
  settings.insert({{"workload", name},
                   {"workload.operations", std::to_string(operations)},
                   {"workload.warmup", "0"},
                   {"workload.prefill", "0"}});
  return settings;
}

// The first core's offsets are then its addresses.
inline Settings contiguous(Settings settings) {
  settings["page_size"] = "0B";
  return settings;
}

inline std::vector<Batch> batches_of(OperationSource& source) {
  std::vector<Batch> batches;
  for (Batch batch; source.next(batch); batch = {}) batches.push_back(std::move(batch));
  return batches;
}

inline std::vector<Batch> batches_of(const Settings& settings, uint64_t core = 0,
                                     uint64_t cores = 1) {
  return batches_of(*make_workload(settings, core, cores));
}

inline std::vector<Operation> operations_of(const std::vector<Batch>& batches, Kind kind) {
  std::vector<Operation> found;
  for (const Batch& batch : batches) {
    for (const Operation& operation : batch.operations) {
      if (operation.kind == kind) found.push_back(operation);
    }
  }
  return found;
}

// Every field of every operation.
inline std::vector<uint64_t> flattened(const std::vector<Batch>& batches) {
  std::vector<uint64_t> fields;
  for (const Batch& batch : batches) {
    for (const Operation& operation : batch.operations) {
      fields.insert(fields.end(), {static_cast<uint64_t>(operation.kind),
                                   operation.dependent ? 1U : 0U, operation.loads_back,
                                   operation.size, operation.bytes_at, operation.address.value});
    }
    fields.insert(fields.end(), batch.bytes.begin(), batch.bytes.end());
  }
  return fields;
}

// A line may be evicted after any store, so a crash can leave any version of it that is no older
// than its last flush before a fence.
class CrashingMemory {
 public:
  explicit CrashingMemory(const Settings& settings)
      : block_bytes_(Heap(settings, 0, 1).block_bytes()) {}

  void execute(const Batch& batch, const Operation& operation) {
    const size_t within = operation.address.value % block_bytes_;
    const uint64_t line = operation.address.value - within;
    if (operation.kind == Kind::load) {
      ASSERT_EQ(std::memcmp(versions(line).back().data() + within,
                            &batch.bytes.at(operation.bytes_at), operation.size),
                0);
    } else if (operation.kind == Kind::store) {
      ASSERT_LE(within + operation.size, block_bytes_);
      Block block = versions(line).back();
      std::memcpy(block.data() + within, &batch.bytes.at(operation.bytes_at), operation.size);
      versions(line).push_back(block);
    } else if (operation.kind == Kind::flush) {
      flushed_[line] = versions(line).size() - 1;
    } else if (operation.kind == Kind::fence) {
      for (const auto& [flushed, version] : flushed_) {
        std::vector<Block>& all = versions(flushed);
        all.erase(all.begin(), all.begin() + static_cast<ptrdiff_t>(version));
      }
      flushed_.clear();
    }
  }

  void execute(const Batch& batch) {
    for (const Operation& operation : batch.operations) execute(batch, operation);
  }

  // What survives if no line was evicted early.
  BlockReader durable() {
    return [this](Address address) { return versions(address.value).front(); };
  }

  // Each line is as flushed, as last stored, or anything between, with equal chances.
  BlockReader crashed(Random& random) {
    return [this, &random](Address address) {
      const std::vector<Block>& all = versions(address.value);
      const std::array<size_t, 3> picks = {0, all.size() - 1, random.below(all.size())};
      return all[picks[random.below(3)]];
    };
  }

 private:
  std::vector<Block>& versions(uint64_t line) {
    std::vector<Block>& all = lines_[line];
    if (all.empty()) all.emplace_back(block_bytes_);
    return all;
  }

  size_t block_bytes_;
  std::map<uint64_t, std::vector<Block>> lines_;
  std::map<uint64_t, size_t> flushed_;
};

}  // namespace secnvm::workload_test
