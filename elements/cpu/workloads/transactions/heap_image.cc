#include "workloads/transactions/heap_image.h"

#include "workloads/transactions/packed_pages.h"

namespace secnvm {
namespace {

constexpr std::array<uint8_t, max_block_bytes> empty_line{};

}  // namespace

[[gnu::noinline]] const uint8_t* HeapImage::find_beyond_pages(uint64_t offset) const {
  const uint8_t* line = scattered_.find({offset / line_bytes_});
  return (line != nullptr ? line : empty_line.data()) + offset % line_bytes_;
}

[[gnu::noinline]] uint8_t* HeapImage::touch_beyond_pages(uint64_t offset) {
  if (offset >= dense_bytes_) {
    return scattered_.touch({offset / line_bytes_}) + offset % line_bytes_;
  }
  while (pages_.size() <= offset / page_bytes) page_starts_.push_back(pages_[pages_.add()]);
  return pages_[offset / page_bytes] + offset % page_bytes;
}

void HeapImage::set_words(uint64_t offset, const Words& words) {
  for (size_t done = 0; done < words.size();) {
    const uint64_t at = offset + done * word_bytes;
    const size_t count =
        std::min(words.size() - done, (line_bytes_ - at % line_bytes_) / word_bytes);
    std::memcpy(touch(at), &words[done], count * word_bytes);
    done += count;
  }
}

std::vector<uint64_t> HeapImage::lines_in_use() const {
  std::vector<uint64_t> lines;
  const auto consider = [&](uint64_t offset) {
    if (std::memcmp(find(offset), empty_line.data(), line_bytes_) != 0) lines.push_back(offset);
  };
  for (uint64_t at = 0; at < pages_.size() * page_bytes; at += line_bytes_) consider(at);
  for (const BlockNumber line : scattered_.written({0}, {UINT64_MAX})) {
    consider(line.value * line_bytes_);
  }
  return lines;
}

void HeapImage::serialize(Archive& archive) {
  PackedPages packed(payload_words_);
  if (!archive.loading()) packed.pack(pages_);
  archive(packed, scattered_);
  if (!archive.loading()) return;
  pages_ = packed.unpack(page_bytes);
  page_starts_.clear();
  for (size_t page = 0; page < pages_.size(); ++page) page_starts_.push_back(pages_[page]);
}

}  // namespace secnvm
