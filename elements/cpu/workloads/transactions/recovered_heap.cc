#include "workloads/transactions/recovered_heap.h"

#include "kernel/text.h"

namespace secnvm {

uint64_t RecoveredHeap::word(uint64_t offset) {
  uint64_t value = 0;
  std::memcpy(&value, locate(offset), word_bytes);
  return value;
}

bool RecoveredHeap::roll_back() {
  const auto log_word = [&](size_t index) { return word(heap_offset::log + index * word_bytes); };
  const uint64_t length = log_word(undo_log::length);
  if (log_word(undo_log::transaction) != word(heap_offset::commit_record) + 1 ||
      length < undo_log::header_words || length > undo_log::most_words) {
    return false;
  }
  Words log(length);
  for (size_t i = 0; i < length; ++i) log[i] = log_word(i);
  if (log[undo_log::checksum] != undo_log::checksum_of(log)) return false;

  for (size_t next = undo_log::header_words; next < length;) {
    const auto entry = undo_log::Entry::unpacked(log[next++]);
    require(entry.words <= length - next, "an entry overruns the undo log", heap_offset::log);
    for (uint64_t i = 0; i < entry.words; ++i) {
      std::memcpy(locate(entry.offset + i * word_bytes), &log[next++], word_bytes);
    }
  }
  return true;
}

void RecoveredHeap::require(bool holds, const char* problem, uint64_t offset) const {
  if (holds) return;
  const std::string place = offset < heap_.bytes()
                                ? "address " + hexadecimal(heap_.address(offset).value)
                                : "offset " + hexadecimal(offset) + ", outside the heap";
  throw Inconsistency(std::string(problem) + " (" + place + ")");
}

uint8_t* RecoveredHeap::locate(uint64_t offset) {
  require(offset % word_bytes == 0 && offset <= heap_.bytes() - word_bytes,
          "a pointer leads to no word of the heap", offset);
  const BlockNumber number{offset / heap_.block_bytes()};
  if (number.value != last_number_) {
    if (copy_.find(number) == nullptr) {
      copy_.write(number, reader_(heap_.address(number.value * heap_.block_bytes())));
    }
    last_number_ = number.value;
    last_block_ = copy_.touch(number);
  }
  return last_block_ + offset % heap_.block_bytes();
}

}  // namespace secnvm
