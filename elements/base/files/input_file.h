// Streams the bytes of a file, plain or compressed, through a small buffer.
#pragma once

#include <fstream>
#include <vector>

#include "files/decompressor.h"
#include "kernel/archive.h"

namespace secnvm {

class InputFile {
 public:
  // Refuses a file that cannot be read, or is empty. Messages call it a `noun`.
  InputFile(std::string noun, std::string path);

  // The unread bytes: at least `wanted` of them, unless the file ends. Valid until the next peek.
  std::string_view peek(size_t wanted) {
    if (unread_.size() < wanted && !ended_) refill(wanted);
    return unread_;
  }
  void skip(size_t count) {
    unread_.remove_prefix(count);
    offset_ += count;
  }
  // Offsets count unpacked bytes, so seeking in a compressed file unpacks all before the place.
  [[nodiscard]] uint64_t offset() const { return offset_; }
  void seek(uint64_t offset);

  [[nodiscard]] std::string compression() const { return unpacker_ ? unpacker_->name() : "none"; }
  [[nodiscard]] const std::string& noun() const { return noun_; }
  // "NOUN 'PATH'", to start a message with.
  [[nodiscard]] std::string name() const { return noun_ + " '" + path_ + "'"; }
  [[noreturn]] void refuse(const std::string& reason) const;

  void serialize(Archive& archive);

 private:
  void open();
  void restart(uint64_t stored_offset);
  void refill(size_t wanted);
  size_t read_stored(char* into, size_t room);
  size_t read_unpacked(char* into, size_t room);

  std::string noun_;
  std::string path_;
  std::ifstream file_;

  std::unique_ptr<Decompressor> unpacker_;
  std::vector<char> packed_buffer_;
  std::string_view packed_;
  uint64_t packed_offset_ = 0;

  std::vector<char> buffer_;
  std::string_view unread_;
  uint64_t offset_ = 0;
  bool ended_ = false;
};

}  // namespace secnvm
