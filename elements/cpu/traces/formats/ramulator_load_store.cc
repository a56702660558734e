// The load/store trace of Ramulator 2: LD|ST address.
#include "traces/memory_requests.h"
#include "traces/text_format.h"

namespace secnvm {
namespace {

class RamulatorLoadStore final : public TextFormat {
 public:
  [[nodiscard]] TraceOrigin origin() const override {
    return {Addresses::physical, Level::below_caches};
  }

 private:
  static bool is_known(std::string_view name) { return spells(name, "LD") || spells(name, "ST"); }

  [[nodiscard]] bool recognises_line(std::string_view line) const override {
    return is_known(Fields(line).next());
  }

  void read_line(std::string_view line, TraceSink& sink) override {
    Fields fields(line);
    const std::string_view name = fields.next();
    if (!is_known(name)) refuse_operation(name, "LD or ST");
    sink.instructions(1);
    request_line(sink, spells(name, "ST"),
                 number_in(fields.next(), "an address, decimal or after 0x"));
    expect_end(fields);
  }
};

const bool registered = trace_format.add<RamulatorLoadStore>(
    "ramulator-load-store", "Ramulator 2's trace of LD and ST requests.");

}  // namespace
}  // namespace secnvm
