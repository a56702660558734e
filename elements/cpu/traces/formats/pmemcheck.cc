// What `valgrind --tool=pmemcheck --log-stores=yes` prints among Valgrind's messages:
// START|REGISTER_FILE;name;address;size;offset|STORE;address;value;size|FLUSH;address;size|FENCE|STOP
//
// Each store, fence and flushed 64-byte line is one instruction. A store of more than 8 bytes has
// no data. REGISTER_FILE marks a persistent range. Markers, DEEP_SYNC and stack traces are skipped.
#include <utility>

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
    const bool follows_bar = std::exchange(record_line_, line_number()) == line_number();
    const std::optional<ValgrindMessage> message =
        follows_bar ? std::nullopt : valgrind_message_in(record);
    end_cut(message.has_value(), sink);
    if (message) return read_message(message->text);
    Fields fields(record);
    const std::string_view name = fields.next();
    const bool was_in_stack = std::exchange(in_stack_, false);
    if (spells(name, "STORE")) {
      store(record, fields, sink);
    } else if (spells(name, "FLUSH")) {
      flush(record, fields, sink);
    } else if (spells(name, "FENCE") && fields.at_end()) {
      fence(sink);
    } else if (spells(name, "REGISTER_FILE")) {
      register_file(record, sink);
    } else if (spells(name, "START") || spells(name, "STOP")) {
      running_ = spells(name, "START");
    } else if (was_in_stack && follows_bar) {
      in_stack_ = true;  // The bar was part of a function's name: operator|=.
    } else if (spells(name.substr(0, 5), "FENCE")) {
      cut_ = Cut::fence_or_marker;
    } else if (!spells(name, "DEEP_SYNC") && !is_marker(record, follows_bar)) {
      refuse_operation(name, "START, STORE, FLUSH, FENCE, REGISTER_FILE, STOP or a marker");
    }
  }

  // After an interruption the log goes on behind a prefix and no text.
  void read_message(std::string_view text) {
    const bool starts = spells(text.substr(0, 5), "START") && !running_;
    running_ |= starts;
    if (!text.empty() && !spells(text, "START")) message_line_ = line_number();
  }

  // The log is one line, so a message of Valgrind's starts with no prefix, right behind a record.
  // Only the prefix of the next line tells that from damage.
  void end_cut(bool message_follows, TraceSink& sink) {
    const Cut cut = std::exchange(cut_, Cut::none);
    if (cut == Cut::fence_or_marker && message_follows) fence(sink);
    if (cut == Cut::number && !message_follows) {
      throw BadRecord("the record before this one ends in text that is no hexadecimal number");
    }
  }

  // The number that starts at `field` and should end the record.
  uint64_t last_number(std::string_view record, std::string_view field, const char* meaning) {
    if (field.empty()) refuse_field(field, meaning);
    const size_t at = field.data() - record.data();
    const std::string_view rest = trimmed(record.substr(at + field.size()));
    const bool words_follow = !Fields(rest).at_end() && record[at - 1] == ';' && rest[0] != ';';
    if (uint64_t number = 0; !words_follow && read_hex(field, number)) return number;
    std::string_view digits = without_hex_prefix(field);
    const size_t end = std::min(digits.find_first_not_of("0123456789abcdef"), digits.size());
    const bool capital_follows = end < digits.size() && digits[end] >= 'A' && digits[end] <= 'Z';
    digits = digits.substr(0, end);
    // A message that starts in lower case may start with letters that are digits too.
    if (!capital_follows) digits = digits.substr(0, digits.find_last_of("0123456789") + 1);
    if (digits.empty()) refuse_field(field, meaning);
    cut_ = Cut::number;
    return hex_in(digits, meaning);
  }

  // A stack trace may follow the size. The value holds no more than a word.
  void store(std::string_view record, Fields& fields, TraceSink& sink) {
    const uint64_t address = hex_in(fields.next());
    const uint64_t value = hex_in(fields.next(), "a hexadecimal value");
    const uint32_t size = access_size(last_number(record, fields.next(), "a hexadecimal size"));
    in_stack_ = !fields.at_end();
    sink.instructions(1);
    sink.store(address, size,
               size <= sizeof value ? reinterpret_cast<const uint8_t*>(&value) : nullptr);
  }

  static void fence(TraceSink& sink) {
    sink.instructions(1);
    sink.fence();
  }

  void flush(std::string_view record, Fields& fields, TraceSink& sink) {
    constexpr uint32_t largest_flush = 64 << 20;
    const uint64_t address = hex_in(fields.next());
    const uint64_t size = in_range(last_number(record, fields.next(), "a hexadecimal size"),
                                   "a flush's size in bytes", 0, largest_flush);
    if (cut_ == Cut::none) expect_end(fields);
    const uint64_t offset = address % traced_line_bytes;
    for (uint64_t done = 0; size > 0 && done < offset + size; done += traced_line_bytes) {
      sink.instructions(1);
      sink.flush(address - offset + done);
    }
  }

  // Read from the end, since the file's name may hold anything.
  void register_file(std::string_view record, TraceSink& sink) {
    const auto take_last = [&](const char* meaning) {
      const size_t at = record.rfind(';');
      if (at == std::string_view::npos) refuse_field({}, meaning);
      const uint64_t number = last_number(record, Fields(record.substr(at)).next(), meaning);
      record = record.substr(0, at);
      return number;
    };
    take_last("the mapping's hexadecimal offset");
    const uint64_t size = take_last("the mapping's hexadecimal size");
    const uint64_t first = take_last("the mapping's hexadecimal address");
    if (first + size <= first) throw BadRecord("the mapping is empty, or passes the last address");
    sink.mark(RangeKind::persistent, first, first + size);
  }

  // A program may put any text into the log. Those that pmreorder reads end in .BEGIN or .END.
  static bool is_marker(std::string_view record, bool follows_bar) {
    const std::string_view name = Fields(record).next();
    const std::string_view ending = name.substr(std::min(name.rfind('.'), name.size()));
    if (spells(ending, ".BEGIN") || spells(ending, ".END")) return true;
    for (const std::string_view operation : {"STORE", "FLUSH", "FENCE", "STOP", "REGISTER_FILE"}) {
      if (spells(name, operation.substr(0, name.size()))) return false;  // It is cut short.
    }
    return follows_bar && record.find(';') == std::string_view::npos;
  }

  void serialize_state(Archive& archive) override {
    archive(running_, message_line_, record_line_, in_stack_, cut_);
  }

  // What the last record was, if a message may have cut into it.
  enum class Cut : uint8_t { none, number, fence_or_marker };

  bool running_ = false;
  uint64_t message_line_ = 0;
  uint64_t record_line_ = 0;
  bool in_stack_ = false;
  Cut cut_ = Cut::none;
};

const bool registered = trace_format.add<Pmemcheck>(
    "pmemcheck", "The store log of Valgrind's pmemcheck, with data, flushes and fences.");

}  // namespace
}  // namespace secnvm
