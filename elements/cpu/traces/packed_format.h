// A binary format whose records all have one size, with no header.
#pragma once

#include "traces/trace_format.h"

namespace secnvm {

class PackedFormat : public TraceFormat {
 public:
  explicit PackedFormat(size_t record_bytes) : record_bytes_(record_bytes) {}

  // Nothing names the format, so most of the first records must look right.
  [[nodiscard]] bool recognises(const TraceStart& start) const final {
    const size_t records = start.bytes.size() / record_bytes_;
    size_t plausible = 0;
    for (size_t at = 0; at < records; ++at) {
      if (is_plausible(start.bytes.substr(at * record_bytes_, record_bytes_))) ++plausible;
    }
    return 2 * plausible > records;
  }
  void open(InputFile file) final { file_ = std::make_unique<InputFile>(std::move(file)); }
  bool read(TraceSink& sink) final {
    const std::string_view record = file_->peek(record_bytes_).substr(0, record_bytes_);
    if (record.empty()) return false;
    if (record.size() < record_bytes_) {
      throw BadRecord("the file is cut short after " + std::to_string(record.size()) +
                      " of the record's " + std::to_string(record_bytes_) + " bytes");
    }
    read_record(record, sink);
    file_->skip(record_bytes_);
    return true;
  }
  [[nodiscard]] std::string place() const final {
    return "record " + std::to_string(file_->offset() / record_bytes_ + 1) + " at byte " +
           std::to_string(file_->offset());
  }
  void serialize(Archive& archive) final {
    archive(*file_);
    serialize_state(archive);
  }

 private:
  [[nodiscard]] virtual bool is_plausible(std::string_view record) const = 0;
  virtual void read_record(std::string_view record, TraceSink& sink) = 0;
  virtual void serialize_state(Archive& /*archive*/) {}

  size_t record_bytes_;
  std::unique_ptr<InputFile> file_;
};

}  // namespace secnvm
