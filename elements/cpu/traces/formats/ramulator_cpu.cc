// The CPU trace of Ramulator 1 and 2: instructions read-address [write-back-address].
#include "traces/memory_requests.h"
#include "traces/text_format.h"

namespace secnvm {
namespace {

class RamulatorCpu final : public TextFormat {
 public:
  [[nodiscard]] TraceOrigin origin() const override {
    return {Addresses::virtual_pages, Level::below_caches};
  }

 private:
  [[nodiscard]] bool recognises_line(std::string_view line) const override {
    Fields fields(line);
    return parse_digits(fields.next(), 10) && is_number(fields.next());
  }

  void read_line(std::string_view line, TraceSink& sink) override {
    constexpr const char* address = "an address, decimal or after 0x";
    Fields fields(line);
    sink.instructions(instructions_in(fields.next()));
    sink.instructions(1);
    request_line(sink, false, number_in(fields.next(), address));
    if (!fields.at_end()) request_line(sink, true, number_in(fields.next(), address));
    expect_end(fields);
  }
};

const bool registered = trace_format.add<RamulatorCpu>(
    "ramulator-cpu", "Ramulator's CPU trace: the misses and write-backs of a last-level cache.");

}  // namespace
}  // namespace secnvm
