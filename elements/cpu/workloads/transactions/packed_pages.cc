#include "workloads/transactions/packed_pages.h"

#include "workloads/transactions/payload.h"

namespace secnvm {

[[gnu::flatten]] void PackedPages::pack(const BlockPool& pages) {
  uint64_t tag = 0;
  uint64_t first = 0;
  for (size_t page = 0; page < pages.size(); ++page) {
    for (size_t at = 0; at < pages.block_bytes(); at += sizeof(Piece)) {
      Piece piece;
      std::memcpy(&piece, pages[page] + at, sizeof piece);
      first += piece_words;
      if (piece == Piece{}) {
        kinds_.push_back(zeros);
      } else if (first < payload_words_ && piece == payload_piece(tag, first)) {
        kinds_.push_back(more_payload);
      } else if (piece[1] == payload_word(piece[0], 1) && piece == payload_piece(piece[0], 0)) {
        kinds_.push_back(payload_start);
        tag = words_.emplace_back(piece[0]);
        first = 0;
      } else {
        kinds_.push_back(verbatim);
        words_.insert(words_.end(), piece.begin(), piece.end());
      }
    }
  }
}

[[gnu::flatten]] BlockPool PackedPages::unpack(size_t page_bytes) const {
  BlockPool pages(page_bytes);
  const uint64_t* word = words_.data();
  uint64_t tag = 0;
  uint64_t first = 0;
  for (auto kind = kinds_.begin(); kind != kinds_.end();) {
    uint8_t* page = pages[pages.add()];
    for (size_t at = 0; at < page_bytes; at += sizeof(Piece), ++kind) {
      first += piece_words;
      if (*kind == payload_start) {
        tag = *word++;
        first = 0;
      }
      if (*kind == verbatim) {
        std::memcpy(page + at, word, sizeof(Piece));
        word += piece_words;
      } else if (*kind != zeros) {
        std::memcpy(page + at, payload_piece(tag, first).data(), sizeof(Piece));
      }
    }
  }
  return pages;
}

PackedPages::Piece PackedPages::payload_piece(uint64_t tag, uint64_t first) const {
  Piece piece{};
  for (size_t i = 0; i < piece_words && first + i < payload_words_; ++i) {
    piece[i] = payload_word(tag, first + i);
  }
  return piece;
}

}  // namespace secnvm
