// What Pin's example tool pinatrace prints: hex-instruction: R|W hex-address. It lists only the
// instructions that touch memory, and no sizes.
#include "traces/text_format.h"

namespace secnvm {
namespace {

class Pinatrace final : public TextFormat {
 public:
  [[nodiscard]] TraceOrigin origin() const override { return {Addresses::virtual_pages}; }

 private:
  static bool is_instruction(std::string_view field) {
    uint64_t address = 0;
    return !field.empty() && field.back() == ':' &&
           read_hex(field.substr(0, field.size() - 1), address);
  }

  [[nodiscard]] bool recognises_line(std::string_view line) const override {
    return is_instruction(Fields(line).next());
  }

  void read_line(std::string_view line, TraceSink& sink) override {
    Fields fields(line);
    const std::string_view first = fields.next();
    if (!is_instruction(first)) refuse_field(first, "an instruction's address and a colon");
    const bool writes = is_write(fields.next());
    // The C library prints a null pointer, which a program may prefetch, as (nil).
    const std::string_view pointer = fields.next();
    const uint64_t address = spells(pointer, "(NIL)") ? 0 : hex_in(pointer);
    sink.instructions(1);
    sink.access(writes, address, size_to_end_of_word(address));
    expect_end(fields);
  }
};

const bool registered =
    trace_format.add<Pinatrace>("pinatrace", "The output of Pin's example tool pinatrace.");

}  // namespace
}  // namespace secnvm
