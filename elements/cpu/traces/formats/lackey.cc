// What `valgrind --tool=lackey --trace-mem=yes` prints: "I  address,size" for an instruction, then
// " L", " S" or " M" (a load and a store) for each of its accesses, among "==pid==" messages.
//
// Any other line is an error, so record with --log-file, or set trace.foreign_lines=skip.
#include "kernel/text.h"
#include "traces/text_format.h"
#include "traces/valgrind_message.h"

namespace secnvm {
namespace {

struct Record {
  char letter = 0;
  uint64_t address = 0;
  uint64_t size = 0;
};

// Whether the line has a record's shape, whatever its letter and size.
bool read_record(std::string_view line, Record& record) {
  Fields fields(line);
  record.letter = letter_of(fields.next());
  return record.letter != 0 && read_hex(fields.next(), record.address) &&
         read_digits(fields.next(), 10, record.size) && fields.at_end();
}

// From --trace-superblocks=yes.
bool is_superblock(std::string_view line) {
  Fields fields(line);
  return spells(fields.next(), "SB") && parse_hex(fields.next()) && fields.next().empty();
}

class Lackey final : public TextFormat {
 public:
  explicit Lackey(const Settings& settings) : skips_(trace_foreign_lines(settings) == "skip") {}

  [[nodiscard]] TraceOrigin origin() const override { return {Addresses::virtual_pages}; }

  // Other tools write a letter, an address and a number too, but not with a comma.
  [[nodiscard]] Fit fit() const override {
    return has_comma_ || has_instructions_ || process_ ? Fit::likely : Fit::unlikely;
  }

  void warn(std::vector<std::string>& warnings) const override {
    if (skipped_ > 0) {
      warnings.push_back("has lines that are not Lackey's (" + std::to_string(skipped_) +
                         " skipped, the first " + first_skipped_ +
                         "); a record that shared a line with them is lost");
    }
    if (several_processes_) {
      warnings.emplace_back(
          "mixes several processes, which ran here as one; valgrind --log-file=NAME.%p gives "
          "each its own file");
    }
    if (!has_instructions_) {
      warnings.emplace_back("has no I lines, so it counts no instructions");
    }
  }

 private:
  [[nodiscard]] bool recognises_line(std::string_view line) const override {
    if (Record record; read_record(line, record)) return is_known(record.letter);
    return valgrind_message_in(line) || is_superblock(line);
  }

  void read_line(std::string_view line, TraceSink& sink) override {
    if (Record record; read_record(line, record)) {
      has_comma_ = has_comma_ || has_inner_comma(line);
      add(record, sink);
    } else if (const std::optional<ValgrindMessage> message = valgrind_message_in(line)) {
      several_processes_ |= process_ && process_ != message->process;
      process_ = message->process;
    } else if (!is_superblock(line)) {
      skip_foreign(line);
    }
  }

  void serialize_state(Archive& archive) override {
    archive(skipped_, first_skipped_, process_, several_processes_, has_instructions_);
  }

  static bool is_known(char letter) {
    return letter == 'I' || letter == 'L' || letter == 'S' || letter == 'M';
  }

  void add(const Record& record, TraceSink& sink) {
    if (!is_known(record.letter)) refuse_operation({&record.letter, 1}, "I, L, S or M");
    if (record.letter == 'I') {
      has_instructions_ = true;
      return sink.instructions(1);
    }
    const uint32_t size = access_size(record.size);
    if (record.letter != 'S') sink.load(record.address, size);
    if (record.letter != 'L') sink.store(record.address, size, nullptr);
  }

  // A program's output cannot be told from a damaged record, so only the user may wave it through.
  void skip_foreign(std::string_view line) {
    if (!skips_) {
      throw BadRecord(
          in_quotes(line) +
          " is no Lackey record, such as ' L 04a2c010,8'; if it is the program's own "
          "output, record with valgrind --log-file=FILE or set trace.foreign_lines=skip");
    }
    if (skipped_++ == 0) first_skipped_ = in_quotes(line);
  }

  bool skips_;
  uint64_t skipped_ = 0;
  std::string first_skipped_;
  std::optional<uint64_t> process_;
  bool several_processes_ = false;
  bool has_instructions_ = false;
  bool has_comma_ = false;
};

const bool registered = trace_format.add<Lackey>(
    "lackey", "The output of Valgrind's Lackey, with virtual addresses and no flushes.");

}  // namespace
}  // namespace secnvm
