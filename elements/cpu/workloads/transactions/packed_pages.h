// A heap's pages as they are saved. Most of a heap is payloads, and a tag stands for each of those.
#pragma once

#include <array>

#include "kernel/block_pool.h"

namespace secnvm {

class PackedPages {
 public:
  explicit PackedPages(uint64_t payload_words) : payload_words_(payload_words) {}

  void pack(const BlockPool& pages);
  [[nodiscard]] BlockPool unpack(size_t page_bytes) const;

  void serialize(Archive& archive) { archive(kinds_, words_); }

 private:
  // Payloads are aligned to 64 bytes.
  static constexpr size_t piece_words = 8;
  using Piece = std::array<uint64_t, piece_words>;

  enum Kind : uint8_t { zeros, payload_start, more_payload, verbatim };

  // The piece of a payload's slot that starts at word `first`.
  [[nodiscard]] Piece payload_piece(uint64_t tag, uint64_t first) const;

  uint64_t payload_words_;
  std::vector<uint8_t> kinds_;   // one for each piece
  LargeVector<uint64_t> words_;  // a tag for each payload_start, and each verbatim piece
};

}  // namespace secnvm
