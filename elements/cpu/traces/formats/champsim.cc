// ChampSim's trace, 64 bytes to an instruction: its address, two flags of a branch, six registers,
// two addresses stored to and four loaded from. An unused address is zero.
#include "files/little_endian.h"
#include "traces/packed_format.h"

namespace secnvm {
namespace {

class ChampSim final : public PackedFormat {
 public:
  ChampSim() : PackedFormat(record_end) {}

  [[nodiscard]] TraceOrigin origin() const override { return {Addresses::virtual_pages}; }

 private:
  static constexpr size_t flags_at = 8;
  static constexpr size_t stores_at = 16;
  static constexpr size_t loads_at = 32;
  static constexpr size_t record_end = 64;

  static bool has_valid_flags(std::string_view record) {
    return (record[flags_at] & ~1) == 0 && (record[flags_at + 1] & ~1) == 0;
  }

  // Real addresses have 48 bits, with the rest all zeros or all ones, and are not in the first
  // page. Hardly any instruction uses all six of them.
  [[nodiscard]] bool is_plausible(std::string_view record) const override {
    bool has_unused_slot = false;
    for (size_t at = 0; at < record_end; at += sizeof(uint64_t)) {
      if (at == flags_at) continue;
      const auto address = little_endian_at<uint64_t>(record, at);
      if (address >> 48 != 0 && address >> 48 != UINT16_MAX) return false;
      if (address != 0 && address < 4096) return false;
      has_unused_slot |= address == 0;
    }
    return has_unused_slot && has_valid_flags(record) && little_endian_at<uint64_t>(record, 0) != 0;
  }

  void read_record(std::string_view record, TraceSink& sink) override {
    if (!has_valid_flags(record)) {
      throw BadRecord("a branch's flags are not 0 or 1; CloudSuite's longer records are not read");
    }
    sink.instructions(1);
    pass_on(record.substr(loads_at), false, sink);
    pass_on(record.substr(stores_at, loads_at - stores_at), true, sink);
  }

  static void pass_on(std::string_view addresses, bool writes, TraceSink& sink) {
    for (size_t at = 0; at < addresses.size(); at += sizeof(uint64_t)) {
      const auto address = little_endian_at<uint64_t>(addresses, at);
      if (address != 0) sink.access(writes, address, size_to_end_of_word(address));
    }
  }
};

const bool registered =
    trace_format.add<ChampSim>("champsim", "ChampSim's trace, 64 bytes to an instruction.");

}  // namespace
}  // namespace secnvm
