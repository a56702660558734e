// gem5's packet trace as util/decode_packet_trace.py prints it, in decimal:
//   [requestor,]r|w,address,size,[flags,]tick[,pc]
// Those of gem5's probes that write a pc also write flags.
//
// Ticks are picoseconds. The script prints most of a cache's commands as u, which is refused.
#include "traces/formats/gem5_packets.h"
#include "traces/text_format.h"

namespace secnvm {
namespace {

class Gem5Decoded final : public TextFormat {
 public:
  explicit Gem5Decoded(const Settings& settings) : packets_(settings) {}

  [[nodiscard]] TraceOrigin origin() const override {
    return Gem5Packets::origin(Gem5Packets::usual_hertz);
  }
  void warn(std::vector<std::string>& warnings) const override { packets_.warn(warnings); }

 private:
  static std::string_view command_in(Fields& fields) {
    const std::string_view first = fields.next();
    return parse_digits(first, 10) ? fields.next() : first;
  }
  static uint64_t decimal_in(std::string_view field, const char* meaning) {
    uint64_t number = 0;
    if (!read_digits(field, 10, number)) refuse_field(field, meaning);
    return number;
  }

  [[nodiscard]] bool recognises_line(std::string_view line) const override {
    Fields fields(line);
    const char letter = letter_of(command_in(fields));
    return (letter == 'R' || letter == 'W' || letter == 'U') && parse_digits(fields.next(), 10) &&
           parse_digits(fields.next(), 10) && parse_digits(fields.next(), 10);
  }

  void read_line(std::string_view line, TraceSink& sink) override {
    Fields fields(line);
    const std::string_view command = command_in(fields);
    if (letter_of(command) == 'U') {
      throw BadRecord(
          "gem5's decoding script prints u for a cache's reads and write-backs alike; give the "
          "packet trace itself, which tells them apart");
    }
    const bool writes = is_write(command);
    const uint64_t address = decimal_in(fields.next(), "a decimal address");
    const uint64_t size = decimal_in(fields.next(), "a decimal size");
    uint64_t tick = decimal_in(fields.next(), "a tick");
    if (!fields.at_end()) tick = decimal_in(fields.next(), "a tick");
    if (!fields.at_end()) decimal_in(fields.next(), "the decimal address of the instruction");
    expect_end(fields);
    packets_.pass_on(tick, writes, address, size, sink);
  }

  void serialize_state(Archive& archive) override { archive(packets_); }

  Gem5Packets packets_;
};

const bool registered = trace_format.add<Gem5Decoded>(
    "gem5-decoded", "gem5's packet trace, as its decoding script prints it.");

}  // namespace
}  // namespace secnvm
