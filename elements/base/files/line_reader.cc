#include "files/line_reader.h"

#include <algorithm>

#include "files/fields.h"

namespace secnvm {
namespace {

constexpr std::string_view byte_order_mark = "\xef\xbb\xbf";

// Without a byte-order mark, ASCII in UTF-16 still shows: every other byte is zero.
bool is_wide_text(std::string_view start) {
  if (starts_with(start, "\xff\xfe") || starts_with(start, "\xfe\xff")) return true;
  if (start.size() < 4) return false;
  const auto zero = [&](size_t at) { return start[at] == '\0'; };
  return zero(0) != zero(1) && zero(0) == zero(2) && zero(1) == zero(3);
}

bool is_binary(std::string_view start) {
  constexpr size_t sample = 512;
  return start.substr(0, sample).find('\0') != std::string_view::npos;
}

}  // namespace

LineReader::LineReader(InputFile file, bool split_at_bars)
    : file_(std::move(file)), split_at_bars_(split_at_bars) {
  const std::string_view start = file_.peek(longest_line);
  if (starts_with(start, "PK\x03\x04")) refuse_file("is a zip archive; unpack it first");
  if (starts_with(start, "BZh")) refuse_file("is compressed with bzip2; use gzip, xz or zstd");
  if (is_wide_text(start)) refuse_file("is UTF-16 or UTF-32 text; save it as UTF-8");
  if (is_binary(start)) refuse_file("is binary, and no " + file_.noun() + " in a known format");
  if (starts_with(start, byte_order_mark)) file_.skip(byte_order_mark.size());
}

std::optional<std::string_view> LineReader::next() {
  // Enough for any line that is allowed, and both bytes of its CRLF.
  const std::string_view unread = file_.peek(longest_line + 2);
  if (unread.empty()) return std::nullopt;
  if (!in_mid_line_) ++line_number_;
  piece_number_ = in_mid_line_ ? piece_number_ + 1 : 1;
  const size_t length = length_of_first(unread);
  if (length > longest_line) {
    refuse_line("the line is longer than " + std::to_string(longest_line) + " bytes");
  }
  const char ending = length < unread.size() ? unread[length] : '\0';
  in_mid_line_ = ending == '|';
  const bool crlf = ending == '\r' && unread.substr(length + 1, 1) == "\n";
  file_.skip(std::min(length + (crlf ? 2 : 1), unread.size()));
  return std::string_view(unread.data(), length);
}

size_t LineReader::length_of_first(std::string_view text) const {
  const auto may_end_line = [](uint64_t word) { return word_scan::below(word, '\r' + 1); };
  const auto ends_line = [](char letter) { return letter == '\n' || letter == '\r'; };
  const char* const end = text.data() + text.size();
  const char* stop = text.data();
  if (split_at_bars_) {
    const auto may_end_piece = [&](uint64_t word) {
      return may_end_line(word) | word_scan::equal(word, '|') | word_scan::equal(word, '#');
    };
    const auto ends_piece = [&](char letter) {
      return letter == '|' || letter == '#' || ends_line(letter);
    };
    stop = word_scan::find(stop, end, may_end_piece, ends_piece);
    // Within a word, as in a file's name, a '#' starts no comment.
    while (stop != end && *stop == '#' && stop != text.data() && stop[-1] != ' ' &&
           stop[-1] != '\t') {
      stop = word_scan::find(stop + 1, end, may_end_piece, ends_piece);
    }
    if (stop != end && *stop == '|') return stop - text.data();
  }
  return word_scan::find(stop, end, may_end_line, ends_line) - text.data();
}

[[gnu::flatten]] std::string_view LineReader::next_with_content() {
  // A few compressed kilobytes can hold blank lines enough for hours.
  constexpr uint64_t most_mebibytes_without_content = 16;
  const uint64_t start = file_.offset();
  while (std::optional<std::string_view> line = next()) {
    if (!Fields(*line).at_end()) return *line;
    if ((file_.offset() - start) >> 20 >= most_mebibytes_without_content) {
      refuse_line("the last " + std::to_string(most_mebibytes_without_content) +
                  " MiB held nothing but blank lines and comments");
    }
  }
  return {};
}

std::string LineReader::place() const {
  return "line " + std::to_string(line_number_) +
         (piece_number_ > 1 ? ", record " + std::to_string(piece_number_) : "");
}

void LineReader::refuse_line(const std::string& reason) const {
  throw InputError(name() + ", " + place() + ": " + reason);
}

}  // namespace secnvm
