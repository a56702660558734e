// What `valgrind --tool=pmemcheck --log-stores=yes` prints among Valgrind's messages:
// START|REGISTER_FILE;name;address;size;offset|STORE;address;value;size|FLUSH;address;size|FENCE|STOP
#include "traces/memory_requests.h"
#include "traces/text_format.h"
#include "traces/valgrind_message.h"

namespace secnvm {
namespace {

class Pmemcheck final : public TextFormat {
 public:
  [[nodiscard]] TraceOrigin origin() const override { return {Addresses::virtual_pages}; }

  void warn(std::vector<std::string>& warnings) const override {
    if (running_) warnings.emplace_back("has no STOP, so it may be cut short");
  }

 private:
  [[nodiscard]] bool joins_records_with_bars() const override { return true; }

  [[nodiscard]] bool recognises_line(std::string_view line) const override {
    const std::string_view name = Fields(line).next();
    return spells(name, "START") || spells(name, "STORE") || spells(name, "REGISTER_FILE") ||
           valgrind_message_in(line);
  }

  void read_line(std::string_view record, TraceSink& sink) override {
    // A message, such as the command line, may have bars of its own.
    if (line_number() == message_line_) return;
    Fields fields(record);
    const std::string_view name = fields.next();
    if (spells(name, "STORE")) {
      store(fields, sink);
    } else if (spells(name, "FLUSH")) {
      flush(fields, sink);
    } else if (spells(name, "FENCE")) {
      sink.instructions(1);
      sink.fence();
      expect_end(fields);
    } else if (spells(name, "REGISTER_FILE")) {
      register_file(record, sink);
    } else if (spells(name, "START") || spells(name, "STOP")) {
      running_ = spells(name, "START");
    } else if (const std::optional<ValgrindMessage> message = valgrind_message_in(record)) {
      running_ |= spells(message->text, "START");
      if (!spells(message->text, "START")) message_line_ = line_number();
    } else if (!is_for_pmreorder(name)) {
      refuse_operation(name, "START, STORE, FLUSH, FENCE, REGISTER_FILE, STOP or a marker");
    }
  }

  // A stack trace may follow the size. The value holds no more than a word.
  static void store(Fields& fields, TraceSink& sink) {
    const uint64_t address = hex_in(fields.next());
    const uint64_t value = hex_in(fields.next(), "a hexadecimal value");
    const uint32_t size = access_size(hex_in(fields.next(), "a hexadecimal size"));
    sink.instructions(1);
    sink.store(address, size,
               size <= sizeof value ? reinterpret_cast<const uint8_t*>(&value) : nullptr);
  }

  static void flush(Fields& fields, TraceSink& sink) {
    constexpr uint32_t largest_flush = 64 << 20;
    const uint64_t address = hex_in(fields.next());
    const uint64_t size = in_range(hex_in(fields.next(), "a hexadecimal size"),
                                   "a flush's size in bytes", 0, largest_flush);
    expect_end(fields);
    const uint64_t offset = address % traced_line_bytes;
    for (uint64_t done = 0; size > 0 && done < offset + size; done += traced_line_bytes) {
      sink.instructions(1);
      sink.flush(address - offset + done);
    }
  }

  // Read from the end, since the file's name may hold anything.
  static void register_file(std::string_view record, TraceSink& sink) {
    const auto take_last = [&](const char* meaning) {
      const size_t at = record.rfind(';');
      if (at == std::string_view::npos) refuse_field({}, meaning);
      const uint64_t number = hex_in(Fields(record.substr(at)).next(), meaning);
      record = record.substr(0, at);
      return number;
    };
    take_last("the mapping's hexadecimal offset");
    const uint64_t size = take_last("the mapping's hexadecimal size");
    const uint64_t first = take_last("the mapping's hexadecimal address");
    if (first + size <= first) throw BadRecord("the mapping is empty, or passes the last address");
    sink.mark(RangeKind::persistent, first, first + size);
  }

  // A program's own markers, which say where pmreorder should try other orders.
  static bool is_for_pmreorder(std::string_view name) {
    const std::string_view ending = name.substr(std::min(name.rfind('.'), name.size()));
    return spells(ending, ".BEGIN") || spells(ending, ".END");
  }

  void serialize_state(Archive& archive) override { archive(running_, message_line_); }

  bool running_ = false;
  uint64_t message_line_ = 0;
};

const bool registered = trace_format.add<Pmemcheck>(
    "pmemcheck", "The store log of Valgrind's pmemcheck, with data, flushes and fences.");

}  // namespace
}  // namespace secnvm
