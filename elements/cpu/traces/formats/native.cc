// secnvm's own text trace: N count, R address [size], W address [size [data]], F address, S.
#include "kernel/text.h"
#include "traces/text_format.h"

namespace secnvm {
namespace {

constexpr uint32_t default_size = 8;

// Without its prefix, 1000 could be meant as either decimal or hexadecimal.
uint64_t address_in(std::string_view field) {
  if (field.empty()) throw BadRecord("an address, such as 0x1000, is missing");
  uint64_t address = 0;
  if (!read_hex(field, address) || (!has_hex_prefix(field) && address != 0)) {
    throw BadRecord(in_quotes(field) +
                    " is no address; write up to 64 bits in hexadecimal after 0x");
  }
  return address;
}

uint32_t size_in(std::string_view field) {
  if (field.empty()) return default_size;
  if (field.size() > 1 && field[0] == '0' && !has_hex_prefix(field)) {
    throw BadRecord(in_quotes(field) + " looks like data, but the size in bytes must come first");
  }
  return number_in(field, "a size in bytes", 1, largest_access);
}

class Native final : public TextFormat {
 public:
  [[nodiscard]] TraceOrigin origin() const override { return {}; }

 private:
  [[nodiscard]] bool recognises_line(std::string_view line) const override {
    Fields fields(line);
    const char letter = letter_of(fields.next());
    // With an address, S is one of Lackey's stores.
    if (letter == 'S') return fields.next().empty();
    return letter == 'N' || letter == 'R' || letter == 'W' || letter == 'F';
  }

  void read_line(std::string_view line, TraceSink& sink) override {
    Fields fields(line);
    const std::string_view name = fields.next();
    const char letter = letter_of(name);
    sink.instructions(letter == 'N' ? instructions_in(fields.next()) : 1);
    if (letter == 'R' || letter == 'W') {
      const uint64_t address = address_in(fields.next());
      const uint32_t size = size_in(fields.next());
      if (letter == 'R') {
        sink.load(address, size);
      } else {
        sink.store(address, size, data_in(fields.next(), size));
      }
    } else if (letter == 'F') {
      sink.flush(address_in(fields.next()));
    } else if (letter == 'S') {
      sink.fence();
    } else if (letter != 'N') {
      refuse_operation(name, "N, R, W, F or S");
    }
    expect_end(fields);
  }

  const uint8_t* data_in(std::string_view field, size_t size) {
    if (field.empty()) return nullptr;
    read_data(field, size, data_.data());
    return data_.data();
  }

  std::array<uint8_t, largest_access> data_{};
};

const bool registered = trace_format.add<Native>(
    "native", "secnvm's text trace, with physical addresses, data, flushes and fences.");

}  // namespace
}  // namespace secnvm
