#include "layout/reencryption_status.h"

#include "layout/on_chip/overflows.h"

namespace secnvm {

Register ReencryptionStatus::page_register() const {
  return reencryption_registers + number_ * (1 + (pending_bytes + max_block_bytes) / 8);
}

std::vector<ReencryptionStatus> ReencryptionStatus::load(const Settings& settings,
                                                         const DurableImage& image) {
  std::vector<ReencryptionStatus> under_way;
  for (size_t number = 0, registers = max_overflows(settings); number < registers; ++number) {
    ReencryptionStatus status(number, 0, Block(image.block_bytes()));
    for (size_t word = 0; word < status.pending_.words(); ++word) {
      status.pending_.set_word(word, image.read(status.pending_registers() + word));
    }
    if (status.pending_.is_zero()) continue;
    status.page_ = image.read(status.page_register());
    for (size_t word = 0; word < status.old_counters_.words(); ++word) {
      status.old_counters_.set_word(word, image.read(status.old_counter_registers() + word));
    }
    under_way.push_back(status);
  }
  return under_way;
}

std::vector<RegisterWrite> ReencryptionStatus::begin() const {
  std::vector<RegisterWrite> writes = {{page_register(), page_}};
  for (size_t word = 0; word < pending_.words(); ++word) {
    writes.push_back({pending_registers() + word, pending_.word(word)});
  }
  for (size_t word = 0; word < old_counters_.words(); ++word) {
    writes.push_back({old_counter_registers() + word, old_counters_.word(word)});
  }
  return writes;
}

std::vector<RegisterWrite> ReencryptionStatus::finish_block(size_t index) {
  pending_.set_bits(index, 1, 0);
  return {{pending_registers() + index / 64, pending_.word(index / 64)}};
}

}  // namespace secnvm
