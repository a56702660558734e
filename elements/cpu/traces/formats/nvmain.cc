// NVMain's trace: cycle R|W hex-address data thread. After a first line NVMV1, the line's old data
// comes before the thread.
#include "traces/memory_requests.h"
#include "traces/text_format.h"

namespace secnvm {
namespace {

class NvMain final : public TextFormat {
 public:
  [[nodiscard]] TraceOrigin origin() const override {
    return {Addresses::physical, Level::below_caches};
  }

  void warn(std::vector<std::string>& warnings) const override {
    if (several_threads_) warnings.emplace_back("mixes several threads, which ran here as one");
  }

 private:
  static bool is_header(std::string_view field) { return spells(field.substr(0, 4), "NVMV"); }

  [[nodiscard]] bool recognises_line(std::string_view line) const override {
    return is_header(Fields(line).next()) || starts_with_number_and_letter(line);
  }

  void read_line(std::string_view line, TraceSink& sink) override {
    Fields fields(line);
    const std::string_view first = fields.next();
    if (!thread_ && is_header(first)) {
      has_old_data_ = number_in(first.substr(4), "a version after NVMV", 0, 1) == 1;
    } else {
      sink.instructions(stamps_.instructions_until(number_in(first, "a cycle")));
      read_request(fields, sink);
    }
    expect_end(fields);
  }

  void read_request(Fields& fields, TraceSink& sink) {
    const bool writes = is_write(fields.next());
    const uint64_t address = hex_in(fields.next());
    std::array<uint8_t, traced_line_bytes> data{};
    const bool has_data = read_whole_line(fields.next(), data.data());
    request_line(sink, writes, address, has_data ? data.data() : nullptr);
    if (has_old_data_) read_whole_line(fields.next(), data.data());
    const uint64_t thread =
        number_in(fields.next(), has_old_data_ ? "a thread, after the old data"
                                               : "a thread (old data needs a first line NVMV1)");
    several_threads_ |= thread_ && thread_ != thread;
    thread_ = thread;
  }

  // Old files have one word in the place of a line, which is not enough to use.
  static bool read_whole_line(std::string_view field, uint8_t* into) {
    const std::string_view digits = without_hex_prefix(field);
    if (digits.size() == size_t{2} * traced_line_bytes) {
      read_data(digits, traced_line_bytes, into);
      return true;
    }
    hex_in(field, "hexadecimal data of 128 digits, or of at most 16");
    return false;
  }

  void serialize_state(Archive& archive) override {
    archive(stamps_, has_old_data_, thread_, several_threads_);
  }

  CycleStamps stamps_;
  bool has_old_data_ = false;
  std::optional<uint64_t> thread_;
  bool several_threads_ = false;
};

const bool registered =
    trace_format.add<NvMain>("nvmain", "NVMain's trace, of version 0 or 1, with its data.");

}  // namespace
}  // namespace secnvm
