// Streams a text file line by line.
#pragma once

#include <optional>

#include "files/input_file.h"

namespace secnvm {

class LineReader {
 public:
  static constexpr size_t longest_line = 65536;

  // Refuses a file that is not text. With `split_at_bars`, a line comes in the pieces between its
  // '|' signs, and only those have a longest length. A '#' comment is never split.
  explicit LineReader(InputFile file, bool split_at_bars = false);

  // The next line, valid until the next call. It may end in LF, CRLF, CR or the end of the file.
  std::optional<std::string_view> next();
  // The same, but past blank lines and '#' comments. Empty at the end.
  std::string_view next_with_content();

  [[nodiscard]] uint64_t line_number() const { return line_number_; }
  // "line 7", or "line 7, record 2" past a bar.
  [[nodiscard]] std::string place() const;
  [[nodiscard]] std::string name() const { return file_.name(); }
  [[noreturn]] void refuse_file(const std::string& reason) const { file_.refuse(reason); }
  [[noreturn]] void refuse_line(const std::string& reason) const;

  void serialize(Archive& archive) { archive(file_, line_number_, piece_number_, in_mid_line_); }

 private:
  [[nodiscard]] size_t length_of_first(std::string_view text) const;

  InputFile file_;
  bool split_at_bars_;
  uint64_t line_number_ = 0;
  uint64_t piece_number_ = 0;
  bool in_mid_line_ = false;
};

}  // namespace secnvm
