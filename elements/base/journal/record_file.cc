#include "journal/record_file.h"

#include <cerrno>
#include <filesystem>

namespace secnvm {
namespace {

constexpr uint64_t longest_text = 1 << 20;

std::string title(RecordFormat format) { return std::string("secnvm ") + format.kind + " "; }

}  // namespace

std::string path_for_channel(const std::string& path, const Settings& settings) {
  if (path.empty() || nvm_channels(settings) == 1) return path;
  return path + "." + std::to_string(channel_index(settings));
}

void RecordWriter::create(RecordFormat format) {
  if (!enabled() || size_ > 0) return;
  file_.open(path_, std::ios::binary | std::ios::trunc);
  const std::string line = title(format) + std::to_string(format.version) + "\n";
  bytes(line.data(), line.size());
}

void RecordWriter::text(const std::string& value) {
  word(value.size());
  bytes(value.data(), value.size());
}

void RecordWriter::bytes(const void* data, size_t size) {
  file_.write(static_cast<const char*>(data), static_cast<std::streamsize>(size));
  size_ += size;
  check();
}

void RecordWriter::flush() {
  if (!file_.is_open()) return;
  file_.flush();
  check();
}

void RecordWriter::serialize(Archive& archive) {
  flush();
  archive(size_);
  if (!archive.loading() || size_ == 0) return;
  std::error_code error;
  if (std::filesystem::file_size(path_, error) < size_ || error) {
    throw InputError(path_ + " is missing or shorter than when the checkpoint was taken");
  }
  std::filesystem::resize_file(path_, size_, error);
  file_.open(path_, std::ios::binary | std::ios::app);
  check();
}

void RecordWriter::check() const {
  if (!file_) throw InputError("cannot write " + path_ + ": " + std::strerror(errno));
}

RecordReader::RecordReader(std::string path, RecordFormat format)
    : path_(std::move(path)), file_(path_, std::ios::binary) {
  if (!file_) throw InputError("cannot read " + path_ + ": " + std::strerror(errno));
  std::string line(64, '\0');
  file_.getline(line.data(), static_cast<std::streamsize>(line.size()));
  if (!file_ || line.rfind(title(format), 0) != 0) {
    throw InputError(path_ + " is not a secnvm " + format.kind);
  }
  position_ = file_.gcount();
  line.resize(position_ - 1);
  if (line != title(format) + std::to_string(format.version)) {
    throw InputError(path_ + " is a " + format.kind + " of another version; this secnvm reads " +
                     std::to_string(format.version));
  }
}

uint64_t RecordReader::word() {
  uint64_t value = 0;
  bytes(&value, sizeof value);
  return value;
}

uint64_t RecordReader::word_up_to(uint64_t most) {
  const uint64_t value = word();
  if (value > most) refuse("it is corrupt");
  return value;
}

std::string RecordReader::text() {
  std::string value(word_up_to(longest_text), '\0');
  bytes(value.data(), value.size());
  return value;
}

void RecordReader::bytes(void* data, size_t size) {
  if (!file_.read(static_cast<char*>(data), static_cast<std::streamsize>(size))) {
    refuse("it ends in the middle of a record");
  }
  position_ += size;
}

void RecordReader::refuse(const std::string& reason) const {
  throw InputError(path_ + ", byte " + std::to_string(position_) + ": " + reason);
}

}  // namespace secnvm
