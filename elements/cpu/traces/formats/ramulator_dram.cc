// The DRAM trace of Ramulator 1: hex-address [R|W]. An address alone is a read.
#include "traces/memory_requests.h"
#include "traces/text_format.h"

namespace secnvm {
namespace {

class RamulatorDram final : public TextFormat {
 public:
  [[nodiscard]] TraceOrigin origin() const override {
    return {Addresses::physical, Level::below_caches};
  }

  void warn(std::vector<std::string>& warnings) const override {
    if (last_is_bare_ && bare_lines_ == 1 && lines_ > 1) {
      warnings.emplace_back(
          "may be cut short: its last line alone has no R or W, and was read as a read");
    }
  }

 private:
  // A bare number needs its 0x here, or any column of numbers would pass for a trace.
  [[nodiscard]] bool recognises_line(std::string_view line) const override {
    Fields fields(line);
    const std::string_view address = fields.next();
    if (!parse_hex(address)) return false;
    if (fields.at_end()) return has_hex_prefix(address);
    return letter_of(fields.next()) != 0 && fields.at_end();
  }

  void read_line(std::string_view line, TraceSink& sink) override {
    Fields fields(line);
    const uint64_t address = hex_in(fields.next());
    last_is_bare_ = fields.at_end();
    bare_lines_ += last_is_bare_ ? 1 : 0;
    ++lines_;
    sink.instructions(1);
    request_line(sink, !last_is_bare_ && is_write(fields.next()), address);
    expect_end(fields);
  }

  void serialize_state(Archive& archive) override { archive(lines_, bare_lines_, last_is_bare_); }

  uint64_t lines_ = 0;
  uint64_t bare_lines_ = 0;
  bool last_is_bare_ = false;
};

const bool registered = trace_format.add<RamulatorDram>(
    "ramulator-dram", "Ramulator's DRAM trace: addresses, each with R or W.");

}  // namespace
}  // namespace secnvm
