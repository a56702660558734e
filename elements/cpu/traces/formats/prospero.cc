// The text trace that SST's Prospero reads and Ariel writes: cycle R|W decimal-address length.
#include "traces/memory_requests.h"
#include "traces/text_format.h"

namespace secnvm {
namespace {

class Prospero final : public TextFormat {
 public:
  [[nodiscard]] TraceOrigin origin() const override { return {Addresses::virtual_pages}; }

 private:
  [[nodiscard]] bool recognises_line(std::string_view line) const override {
    return starts_with_number_and_letter(line);
  }

  void read_line(std::string_view line, TraceSink& sink) override {
    Fields fields(line);
    sink.instructions(stamps_.instructions_until(decimal_in(fields.next(), "a cycle")));
    const bool writes = is_write(fields.next());
    const uint64_t address = decimal_in(fields.next(), "a decimal address");
    sink.access(writes, address, access_size(decimal_in(fields.next(), "a decimal length")));
    expect_end(fields);
  }

  // Hexadecimal is what tells USIMM's lines from these.
  static uint64_t decimal_in(std::string_view field, const char* meaning) {
    uint64_t number = 0;
    if (!read_digits(field, 10, number)) refuse_field(field, meaning);
    return number;
  }

  void serialize_state(Archive& archive) override { archive(stamps_); }

  CycleStamps stamps_;
};

const bool registered =
    trace_format.add<Prospero>("prospero", "The text trace of SST's Prospero and Ariel.");

}  // namespace
}  // namespace secnvm
