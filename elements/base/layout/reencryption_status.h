// The non-volatile record of a page re-encryption in progress (after SecPM §3.5). The counter
// block is reset in the first commit, so this must keep the old one for the blocks still to do.
#pragma once

#include <vector>

#include "kernel/durable_image.h"
#include "kernel/parameters.h"

namespace secnvm {

inline const Register reencryption_registers = declare_registers(2, "re-encryption status");

class ReencryptionStatus {
 public:
  ReencryptionStatus() = default;
  // `number` says which of the engine.max_overflows registers it is.
  ReencryptionStatus(size_t number, uint64_t page, const Block& old_counters)
      : number_(number), page_(page), old_counters_(old_counters) {}

  // Those that were under way.
  static std::vector<ReencryptionStatus> load(const Settings& settings, const DurableImage& image);

  [[nodiscard]] size_t number() const { return number_; }
  [[nodiscard]] uint64_t page() const { return page_; }
  [[nodiscard]] const Block& old_counters() const { return old_counters_; }
  [[nodiscard]] bool pending(size_t index) const { return pending_.bits(index, 1) != 0; }

  void add_pending(size_t index) { pending_.set_bits(index, 1, 1); }

  // The register writes that go with the first commit, and with each re-encrypted block's.
  [[nodiscard]] std::vector<RegisterWrite> begin() const;
  std::vector<RegisterWrite> finish_block(size_t index);

 private:
  static constexpr size_t pending_bytes = max_counters_per_block / 8;

  [[nodiscard]] Register page_register() const;
  [[nodiscard]] Register pending_registers() const { return page_register() + 1; }
  [[nodiscard]] Register old_counter_registers() const {
    return pending_registers() + pending_.words();
  }

  size_t number_ = 0;
  uint64_t page_ = 0;
  Block old_counters_;
  Bytes<pending_bytes> pending_{pending_bytes};
};

}  // namespace secnvm
