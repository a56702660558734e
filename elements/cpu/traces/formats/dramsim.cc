// The traces of DRAMsim3 and DRAMSim2 (k6 and mase): hex-address operation cycle.
#include "traces/memory_requests.h"
#include "traces/text_format.h"

namespace secnvm {
namespace {

class DramSim final : public TextFormat {
 public:
  [[nodiscard]] TraceOrigin origin() const override {
    return {Addresses::physical, Level::below_caches};
  }

 private:
  [[nodiscard]] bool recognises_line(std::string_view line) const override {
    Fields fields(line);
    if (!parse_hex(fields.next())) return false;
    const std::string_view name = fields.next();
    return name.size() > 1 && !is_number(name) && is_number(fields.next());
  }

  void read_line(std::string_view line, TraceSink& sink) override {
    Fields fields(line);
    const uint64_t address = hex_in(fields.next());
    const bool writes = names_a_write(fields.next());
    sink.instructions(stamps_.instructions_until(number_in(fields.next(), "a cycle")));
    request_line(sink, writes, address);
    expect_end(fields);
  }

  // Both simulators take BOFF for a write and P_LOCK_WR for a read.
  static bool names_a_write(std::string_view name) {
    for (const std::string_view write : {"WRITE", "P_MEM_WR", "BOFF"}) {
      if (spells(name, write)) return true;
    }
    for (const std::string_view read :
         {"READ", "IFETCH", "P_MEM_RD", "P_FETCH", "P_LOCK_RD", "P_LOCK_WR"}) {
      if (spells(name, read)) return false;
    }
    refuse_operation(
        name, "READ, WRITE, IFETCH, P_MEM_RD, P_MEM_WR, P_FETCH, P_LOCK_RD, P_LOCK_WR or BOFF");
  }

  void serialize_state(Archive& archive) override { archive(stamps_); }

  CycleStamps stamps_;
};

const bool registered = trace_format.add<DramSim>(
    "dramsim", "The traces of DRAMsim3 and DRAMSim2: an address, an operation and a cycle.");

}  // namespace
}  // namespace secnvm
