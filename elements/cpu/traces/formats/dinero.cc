// The two text formats of the cache simulator Dinero IV. It takes a "miscellaneous" access for a
// read, and skips the rest of each line.
//
//   dinero:           0|1|2|3 hex-address, for an aligned 4 bytes
//   dinero-extended:  r|w|i|m hex-address hex-size
// Label 2 or i is an instruction, and the accesses after it are its own. Copy-backs and
// invalidations are refused. With comments after the records, the format must be named.
#include "traces/column_format.h"

namespace secnvm {
namespace {

struct Dinero final : ColumnFormat {
  Dinero() : ColumnFormat("op=0|3/1/2 address:hex ...", {Addresses::virtual_pages}) {}

  // Ramulator's CPU trace may have the same shape, but in decimal, or with a third column.
  [[nodiscard]] Fit fit() const override {
    constexpr uint64_t records_that_show_a_letter = 32;
    const bool is_decimal =
        !seen().letter && !seen().prefix && seen().records >= records_that_show_a_letter;
    return seen().rest || is_decimal ? Fit::unlikely : Fit::likely;
  }

 private:
  void access(bool writes, uint64_t address, TraceSink& sink) override {
    constexpr uint32_t word_bytes = 4;
    sink.access(writes, address - address % word_bytes, word_bytes);
  }
};

struct DineroExtended final : ColumnFormat {
  DineroExtended()
      : ColumnFormat("op=R|M/W/I address:hex size:hex ...", {Addresses::virtual_pages}) {}

  // With 0x it is a native trace, with commas Lackey's, and without a letter perhaps decimal.
  [[nodiscard]] Fit fit() const override {
    const bool is_another = seen().prefix || seen().comma || seen().rest;
    return seen().letter && !is_another ? Fit::likely : Fit::unlikely;
  }
};

const bool registered =
    trace_format.add<Dinero>("dinero", "Dinero's din: 0, 1 or 2, and an address.") &&
    trace_format.add<DineroExtended>("dinero-extended",
                                     "Dinero IV's extended din: r, w or i, an address and a size.");

}  // namespace
}  // namespace secnvm
