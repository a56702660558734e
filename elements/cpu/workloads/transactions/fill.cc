#include "workloads/transactions/fill.h"

namespace secnvm {

void Fill::start(const HeapImage& image) {
  stage_ = Stage::writing;
  lines_ = image.lines_in_use();
}

void Fill::next(PersistentHeap& heap, Batch& batch) {
  constexpr size_t lines_per_batch = 256;
  if (written_ < lines_.size()) {
    const size_t end = std::min(lines_.size(), written_ + lines_per_batch);
    for (; written_ < end; ++written_) heap.write_out(lines_[written_], batch);
  } else {
    heap.image().set_word(heap_offset::fill_mark, 1);
    heap.write_out(heap_offset::commit_record, batch);
    *this = Fill(false);
  }
  batch.add(Operation::Kind::fence);
}

}  // namespace secnvm
