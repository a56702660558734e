// A workload. Each transaction appends a record to a circular log, and then moves the log's tail.
#include "kernel/machine.h"
#include "kernel/random.h"
#include "kernel/tally.h"
#include "workloads/heap.h"
#include "workloads/workload.h"

namespace secnvm {
namespace {

const Count record_blocks{workload_section,
                          "workload.record_blocks",
                          "2",
                          "1",
                          "64",
                          "For append-log: the blocks in a record."};
const Statistic wraps =
    workload_section.sum("append_log.wraps", "times", "How often a log reached its heap's end.");

class Appender final : public OperationSource {
 public:
  Appender(const Settings& settings, uint64_t core, uint64_t cores)
      : heap_(settings, core, cores),
        record_blocks_(record_blocks(settings)),
        warmup_(workload_warmup(settings)),
        total_(warmup_ + workload_operations(settings)),
        random_(seed(settings), core) {}

  [[nodiscard]] bool warming_up() const override { return done_ < warmup_; }

  bool next(Batch& batch) override {
    if (done_ == total_) return false;
    for (uint64_t part = 0; part < record_blocks_; ++part) {
      persist(batch, tail_, random_.next());
      if (++tail_ == heap_.bytes() / heap_.block_bytes()) {
        tail_ = 1;
        tally_.add(wraps);
      }
    }
    batch.operations.push_back({Operation::Kind::fence, false, 0, Operation::no_bytes, {}});
    persist(batch, 0, tail_);
    batch.operations.push_back({Operation::Kind::fence, false, 0, Operation::no_bytes, {}});
    batch.transaction = true;
    ++done_;
    return true;
  }

  void serialize(Archive& archive) override { archive(random_, tail_, done_); }

 private:
  // Stores a word at the start of one of the heap's blocks, and flushes it.
  void persist(Batch& batch, uint64_t block, uint64_t word) const {
    const Address address = heap_.address(block * heap_.block_bytes());
    const auto at = static_cast<uint32_t>(batch.bytes.size());
    batch.bytes.resize(at + sizeof word);
    std::memcpy(&batch.bytes[at], &word, sizeof word);
    batch.operations.push_back({Operation::Kind::store, false, sizeof word, at, address});
    batch.operations.push_back({Operation::Kind::flush, false, 0, Operation::no_bytes, address});
  }

  Heap heap_;
  uint64_t record_blocks_;
  uint64_t warmup_;
  uint64_t total_;
  Random random_;
  uint64_t tail_ = 1;  // Block 0 holds it.
  uint64_t done_ = 0;
  Tally tally_;
};

class AppendLog final : public Workload {
 public:
  [[nodiscard]] std::unique_ptr<OperationSource> source(const Settings& settings, uint64_t core,
                                                        uint64_t cores) const override {
    return std::make_unique<Appender>(settings, core, cores);
  }
};

const bool registered =
    workload.add<AppendLog>("append-log", "Appends records to a log, and persists its tail.");

}  // namespace
}  // namespace secnvm
