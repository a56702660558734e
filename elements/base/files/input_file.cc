#include "files/input_file.h"

#include <algorithm>
#include <cerrno>
#include <filesystem>

namespace secnvm {
namespace {

constexpr size_t bytes_per_read = size_t{128} * 1024;

}  // namespace

InputFile::InputFile(std::string noun, std::string path)
    : noun_(std::move(noun)), path_(std::move(path)) {
  open();
  if (Decompressor::for_file(peek(1))) {
    packed_buffer_.resize(bytes_per_read);
    seek(0);
  }
  if (peek(1).empty()) refuse("is empty");
}

void InputFile::open() {
  // Looked at before it is opened, because opening a pipe can wait for ever.
  std::error_code error;
  const std::filesystem::file_status status = std::filesystem::status(path_, error);
  if (error) refuse("cannot be read: " + error.message());
  if (is_directory(status)) refuse("is a directory, not a file");
  if (!is_regular_file(status)) refuse("is a pipe or a device; save the " + noun_ + " to a file");
  file_.open(path_, std::ios::binary);
  if (!file_) refuse("cannot be read: " + std::generic_category().message(errno));
}

void InputFile::seek(uint64_t offset) {
  if (packed_buffer_.empty()) return restart(offset);
  restart(0);
  packed_ = {packed_buffer_.data(), read_stored(packed_buffer_.data(), packed_buffer_.size())};
  packed_offset_ = 0;
  unpacker_ = Decompressor::for_file(packed_);
  while (offset_ < offset && !peek(1).empty()) {
    skip(std::min<uint64_t>(unread_.size(), offset - offset_));
  }
}

void InputFile::restart(uint64_t stored_offset) {
  file_.clear();
  file_.seekg(static_cast<std::streamoff>(stored_offset));
  unread_ = {};
  offset_ = stored_offset;
  ended_ = false;
}

void InputFile::refill(size_t wanted) {
  size_t filled = unread_.size();
  if (filled > 0) std::memmove(buffer_.data(), unread_.data(), filled);
  buffer_.resize(std::max(buffer_.size(), wanted + bytes_per_read));
  while (filled < wanted && !ended_) {
    char* const into = buffer_.data() + filled;
    const size_t room = buffer_.size() - filled;
    const size_t count = unpacker_ ? read_unpacked(into, room) : read_stored(into, room);
    ended_ = count == 0;
    filled += count;
  }
  unread_ = {buffer_.data(), filled};
}

size_t InputFile::read_stored(char* into, size_t room) {
  file_.read(into, static_cast<std::streamsize>(room));
  if (file_.bad()) refuse("cannot be read: " + std::generic_category().message(errno));
  return static_cast<size_t>(file_.gcount());
}

size_t InputFile::read_unpacked(char* into, size_t room) {
  while (true) {
    if (packed_.empty()) {
      packed_ = {packed_buffer_.data(), read_stored(packed_buffer_.data(), packed_buffer_.size())};
    }
    const bool file_ended = packed_.empty();
    const Decompressor::Step step = unpacker_->step(packed_, into, room);
    packed_.remove_prefix(step.consumed);
    packed_offset_ += step.consumed;
    if (step.fault != nullptr) {
      refuse("has corrupt " + compression() + " data at or before byte " +
             std::to_string(packed_offset_) + ": " + step.fault);
    }
    if (step.produced > 0 || (file_ended && step.whole)) return step.produced;
    if (file_ended) {
      refuse("is cut short: its " + compression() + " data breaks off after " +
             std::to_string(packed_offset_) + " bytes");
    }
  }
}

void InputFile::refuse(const std::string& reason) const { throw InputError(name() + " " + reason); }

void InputFile::serialize(Archive& archive) {
  uint64_t offset = offset_;
  archive(offset);
  if (archive.loading()) seek(offset);
}

}  // namespace secnvm
