#include "traces/trace_reader.h"

#include "traces/recognition.h"

namespace secnvm {

TraceReader::TraceReader(const Settings& settings, const std::string& path)
    : format_name_(format_of(settings, path)), format_(make_format(settings, format_name_)) {
  InputFile file("trace", path);
  name_ = file.name();
  compression_ = file.compression();
  try {
    format_->open(std::move(file));
  } catch (const BadRecord& bad) {
    refuse_record(bad);
  }
}

void TraceReader::refuse_record(const BadRecord& bad) const {
  throw InputError(name_ + ", " + format_->place() + ": " + bad.what() + " (format " +
                   format_name_ + ")");
}

void TraceReader::refuse_as_empty() const {
  throw InputError(name_ +
                   " holds no operations; Lackey, for one, lists them only with --trace-mem=yes");
}

void TraceReader::warn(std::vector<std::string>& warnings) const {
  std::vector<std::string> own;
  format_->warn(own);
  for (const std::string& warning : own) warnings.push_back(name_ + " " + warning);
}

}  // namespace secnvm
