// gem5's packet trace (src/proto/packet.proto): "gem5", then a header and the packets, each a
// protocol buffer behind its length.
//
// A cache's misses and prefetches read, and its write-backs write. Requests that move no data are
// skipped. A trace that was taken at a core needs trace.level=above-caches.
#include "traces/formats/gem5_packets.h"
#include "traces/trace_format.h"

namespace secnvm {
namespace {

class Gem5 final : public TraceFormat {
 public:
  explicit Gem5(const Settings& settings) : packets_(settings) {}

  // The header's first field is its text, obj_id, which a line that starts "gem5" is not.
  [[nodiscard]] bool recognises(const TraceStart& start) const override {
    if (!starts_with(start.bytes, magic)) return false;
    size_t at = magic.size();
    while (at < start.bytes.size() && static_cast<uint8_t>(start.bytes[at]) >= 0x80) ++at;
    return start.bytes.find('\x0a', at + 1) == at + 1;
  }

  void open(InputFile file) override {
    constexpr size_t tick_frequency = 3;
    constexpr size_t requestors = 4;
    file_ = std::make_unique<InputFile>(std::move(file));
    if (!starts_with(file_->peek(magic.size()), magic)) {
      throw BadRecord("this is not how gem5's packet trace starts");
    }
    file_->skip(magic.size());
    const Numbers header = next_message();
    if (header[requestors]) {
      throw BadRecord("this is one of gem5's traces of instructions, and not of packets");
    }
    hertz_ = header[tick_frequency].value_or(0);
    if (hertz_ == 0 || hertz_ == memory_clock) throw BadRecord("the header has no tick frequency");
  }

  [[nodiscard]] TraceOrigin origin() const override { return Gem5Packets::origin(hertz_); }

  bool read(TraceSink& sink) override {
    if (file_->peek(1).empty()) return false;
    ++packet_;
    const auto [unused, tick, command, address, size] = next_message();
    if (!tick || !command || !address || !size) {
      throw BadRecord("the packet lacks its tick, command, address or size");
    }
    if (const std::optional<bool> writes = is_a_write(*command)) {
      packets_.pass_on(*tick, *writes, *address, *size, sink);
    }
    return true;
  }

  [[nodiscard]] std::string place() const override {
    return packet_ == 0 ? "header" : "packet " + std::to_string(packet_);
  }
  void warn(std::vector<std::string>& warnings) const override { packets_.warn(warnings); }
  void serialize(Archive& archive) override { archive(*file_, packet_, packets_); }

 private:
  static constexpr std::string_view magic = "gem5";
  // A message's first fields, by their numbers, where they are integers.
  using Numbers = std::array<std::optional<uint64_t>, 5>;

  // By MemCmd's numbers since WriteCompleteResp became 6. Before that, 6 was a write-back, so an
  // older trace of a cache is refused. Nothing for a request that moves no data.
  static std::optional<bool> is_a_write(uint64_t command) {
    switch (command) {
      case 1:   // ReadReq
      case 11:  // SoftPFReq
      case 12:  // SoftPFExReq
      case 13:  // HardPFReq
      case 22:  // ReadExReq
      case 24:  // ReadCleanReq
      case 25:  // ReadSharedReq
      case 26:  // LoadLockedReq
        return false;
      case 4:   // WriteReq
      case 7:   // WritebackDirty
      case 8:   // WritebackClean
      case 9:   // WriteClean
      case 16:  // WriteLineReq
      case 27:  // StoreCondReq
        return true;
      case 10:  // CleanEvict
      case 17:  // UpgradeReq
      case 18:  // SCUpgradeReq
      case 42:  // CleanSharedReq
      case 44:  // CleanInvalidReq
      case 54:  // InvalidateReq
        return std::nullopt;
      default:
        throw BadRecord("command " + std::to_string(command) +
                        " is no read or write of today's gem5; older versions numbered their "
                        "commands otherwise");
    }
  }

  static uint64_t take_number(std::string_view& bytes) {
    uint64_t value = 0;
    for (unsigned shift = 0; shift < 64; shift += 7) {
      const auto byte = static_cast<uint8_t>(take_bytes(bytes, 1)[0]);
      value |= uint64_t{byte & 0x7fU} << shift;
      if (byte < 0x80) return value;
    }
    throw BadRecord("a number has more than 64 bits");
  }

  static std::string_view take_bytes(std::string_view& bytes, uint64_t count) {
    if (count > bytes.size()) throw BadRecord("the file is cut short or damaged");
    const std::string_view taken = bytes.substr(0, count);
    bytes.remove_prefix(count);
    return taken;
  }

  Numbers next_message() {
    constexpr size_t longest_number = 10;
    constexpr uint32_t longest_message = 1 << 20;
    const std::string_view start = file_->peek(longest_number);
    std::string_view rest = start;
    const uint32_t length = in_range(take_number(rest), "a message's length", 0, longest_message);
    file_->skip(start.size() - rest.size());
    rest = file_->peek(length);
    std::string_view message = take_bytes(rest, length);
    Numbers numbers;
    while (!message.empty()) {
      // The lowest three bits say whether an integer follows (0) or a length and bytes (2).
      const uint64_t tag = take_number(message);
      const uint64_t number = take_number(message);
      if (tag % 8 == 2) {
        take_bytes(message, number);
      } else if (tag % 8 != 0) {
        throw BadRecord("the file is damaged: a packet trace has no field of this type");
      } else if (tag / 8 < numbers.size()) {
        numbers[tag / 8] = number;
      }
    }
    file_->skip(length);
    return numbers;
  }

  std::unique_ptr<InputFile> file_;
  uint64_t hertz_ = 0;
  uint64_t packet_ = 0;
  Gem5Packets packets_;
};

const bool registered =
    trace_format.add<Gem5>("gem5", "gem5's packet trace, as its MemTraceProbe writes it.");

}  // namespace
}  // namespace secnvm
