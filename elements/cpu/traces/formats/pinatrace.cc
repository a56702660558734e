// What Pin's two example tools named pinatrace print, and their usual additions:
//   hex-instruction: R|W hex-address [size [value]] [TID: thread]
// They list only the instructions that touch memory.
//
// So a line counts as one instruction. RTN: lines are skipped.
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
  static bool names_a_routine(std::string_view field) { return spells(field.substr(0, 4), "RTN:"); }
  static bool is_number_column(std::string_view field) {
    return !field.empty() && !spells(field, "TID:");
  }

  [[nodiscard]] bool recognises_line(std::string_view line) const override {
    Fields fields(line);
    const std::string_view first = fields.next();
    return names_a_routine(first) || (is_instruction(first) && fields.next().size() <= 1);
  }

  void read_line(std::string_view line, TraceSink& sink) override {
    Fields fields(line);
    const std::string_view first = fields.next();
    if (!is_instruction(first)) {
      if (names_a_routine(first)) return;
      refuse_field(first, "an instruction's address and a colon");
    }
    const bool writes = is_write(fields.next());
    // The C library prints a null pointer, which a program may prefetch, as (nil).
    const std::string_view pointer = fields.next();
    const uint64_t address = spells(pointer, "(NIL)") ? 0 : hex_in(pointer);
    uint32_t size = size_to_end_of_word(address);
    const uint8_t* data = nullptr;
    std::string_view field = fields.next();
    if (is_number_column(field)) {
      size = number_in(field, "a size in bytes", 0, largest_access);
      field = fields.next();
    }
    if (is_number_column(field)) {
      data = value_in(field, size);
      field = fields.next();
    }
    if (is_number_column(field)) refuse_extra(field);
    if (!field.empty()) sink.core(number_in(fields.next(), "a thread"));
    expect_end(fields);
    sink.instructions(1);
    if (size == 0) return;
    if (writes) return sink.store(address, size, data);
    sink.load(address, size);
  }

  // A word or less is a number. Any other size is its bytes in order, but each without a leading
  // zero, so they can be told apart only if none had one.
  const uint8_t* value_in(std::string_view field, uint32_t size) {
    if (size <= sizeof word_ && (size & (size - 1)) == 0) {
      word_ = hex_in(field, "a hexadecimal value");
      return reinterpret_cast<const uint8_t*>(&word_);
    }
    if (without_hex_prefix(field).size() != size_t{2} * size) return nullptr;
    read_data(field, size, bytes_.data());
    return bytes_.data();
  }

  uint64_t word_ = 0;
  std::array<uint8_t, largest_access> bytes_{};
};

const bool registered = trace_format.add<Pinatrace>(
    "pinatrace", "The output of Pin's example tools named pinatrace, with or without sizes.");

}  // namespace
}  // namespace secnvm
