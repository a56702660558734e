// USIMM's trace: instructions R hex-address hex-pc, or instructions W hex-address.
#include "traces/memory_requests.h"
#include "traces/text_format.h"

namespace secnvm {
namespace {

class Usimm final : public TextFormat {
 public:
  [[nodiscard]] TraceOrigin origin() const override {
    return {Addresses::physical, Level::below_caches};
  }

 private:
  [[nodiscard]] bool recognises_line(std::string_view line) const override {
    return starts_with_number_and_letter(line);
  }

  void read_line(std::string_view line, TraceSink& sink) override {
    Fields fields(line);
    sink.instructions(instructions_in(fields.next()));
    sink.instructions(1);
    const bool writes = is_write(fields.next());
    request_line(sink, writes, hex_in(fields.next()));
    if (!writes) hex_in(fields.next(), "the hexadecimal address of the instruction");
    expect_end(fields);
  }
};

const bool registered =
    trace_format.add<Usimm>("usimm", "USIMM's trace: the instructions before each read or write.");

}  // namespace
}  // namespace secnvm
