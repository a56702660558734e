// ChampSim's trace, a record to an instruction: its address, two flags of a branch, the registers
// written and four read, the addresses stored to and four loaded from. What is unused is zero. The
// usual record has two of each destination. CloudSuite's has four, and two more bytes that name an
// address space, by which ChampSim does not translate.
//
// champsim_flow.h finds the dependences, and the kind of each branch, from the registers.
#include "files/little_endian.h"
#include "traces/formats/champsim_flow.h"
#include "traces/packed_format.h"

namespace secnvm {
namespace {

template <size_t destinations, size_t record_bytes>
class ChampSim final : public PackedFormat {
 public:
  ChampSim() : PackedFormat(record_bytes) {}

  [[nodiscard]] TraceOrigin origin() const override { return {Addresses::virtual_pages}; }

 private:
  static constexpr size_t sources = 4;
  static constexpr size_t word = sizeof(uint64_t);
  static constexpr size_t flags_at = 8;
  static constexpr size_t written_at = 10;
  static constexpr size_t read_at = written_at + destinations;
  static constexpr size_t stores_at = (read_at + sources + word - 1) / word * word;
  static constexpr size_t loads_at = stores_at + destinations * word;

  static bool has_valid_flags(std::string_view record) {
    return (record[flags_at] & ~1) == 0 && (record[flags_at + 1] & ~1) == 0;
  }

  // Real addresses have 48 bits, with the rest all zeros or all ones, and are not in the first
  // page.
  static bool is_address(uint64_t address) {
    return (address >> 48 == 0 || address >> 48 == UINT16_MAX) && address >= 4096;
  }

  // Hardly any instruction uses all of its addresses.
  [[nodiscard]] bool is_plausible(std::string_view record) const override {
    const auto word_at = [&](size_t at) { return little_endian_at<uint64_t>(record, at); };
    bool has_unused_slot = false;
    for (size_t at = stores_at; at < loads_at + sources * word; at += word) {
      if (word_at(at) != 0 && !is_address(word_at(at))) return false;
      has_unused_slot |= word_at(at) == 0;
    }
    // The usual records, read as long ones, have the next instruction behind an unused slot.
    for (const size_t at : {stores_at, loads_at}) {
      if (destinations == sources && word_at(at) == 0 && word_at(at + word) != 0) return false;
    }
    return has_unused_slot && has_valid_flags(record) && is_address(word_at(0));
  }

  void read_record(std::string_view record, TraceSink& sink) override {
    if (!has_valid_flags(record)) throw BadRecord("a branch's flags are not 0 or 1");
    ChampSimFlow::Instruction instruction{
        little_endian_at<uint64_t>(record, 0), record[flags_at + 1] != 0,
        record.substr(written_at, destinations), record.substr(read_at, sources)};
    for (size_t slot = 0; slot < destinations; ++slot) {
      instruction.stores[slot] = little_endian_at<uint64_t>(record, stores_at + slot * word);
    }
    for (size_t slot = 0; slot < sources; ++slot) {
      instruction.loads[slot] = little_endian_at<uint64_t>(record, loads_at + slot * word);
    }
    flow_.pass_on(instruction, sink);
  }

  void serialize_state(Archive& archive) override { archive(flow_); }

  ChampSimFlow flow_;
};

const bool registered =
    trace_format.add<ChampSim<2, 64>>("champsim",
                                      "ChampSim's trace, 64 bytes to an instruction.") &&
    trace_format.add<ChampSim<4, 96>>("champsim-cloudsuite",
                                      "ChampSim's CloudSuite trace, 96 bytes to an instruction.");

}  // namespace
}  // namespace secnvm
