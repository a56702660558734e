// Streams the records of a trace file in any format.
#pragma once

#include "traces/trace_format.h"

namespace secnvm {

// Every fault, a sink's BadRecord included, becomes an InputError with the file and the place.
class TraceReader {
 public:
  // Takes the format from trace.format, or else from the content.
  TraceReader(const Settings& settings, const std::string& path);

  [[nodiscard]] const std::string& format() const { return format_name_; }
  [[nodiscard]] const std::string& compression() const { return compression_; }
  [[nodiscard]] TraceOrigin origin() const { return format_->origin(); }

  // Passes one record on, or returns false at the end.
  bool read(TraceSink& sink) {
    try {
      return format_->read(sink);
    } catch (const BadRecord& bad) {
      refuse_record(bad);
    }
  }

  // "trace 'PATH'", to start a message with.
  [[nodiscard]] const std::string& name() const { return name_; }
  [[noreturn]] void refuse_as_empty() const;
  void warn(std::vector<std::string>& warnings) const;
  void serialize(Archive& archive) { archive(*format_); }

 private:
  [[noreturn]] void refuse_record(const BadRecord& bad) const;

  std::string format_name_;
  std::unique_ptr<TraceFormat> format_;
  std::string name_;
  std::string compression_;
};

}  // namespace secnvm
