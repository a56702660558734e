#include "workloads/irregular/edge_reader.h"

#include <algorithm>
#include <filesystem>
#include <utility>

#include "files/fields.h"
#include "kernel/quantity.h"
#include "kernel/text.h"

namespace secnvm::irregular {
namespace {

constexpr std::string_view decimal_digits = "0123456789";
constexpr size_t nowhere = std::string_view::npos;

// Whatever follows the first field. Keeping to that one separator is what tells an empty field
// from padding, and a comma within a number from one between numbers.
std::string_view separators_of(std::string_view line) {
  const size_t end = std::min(line.find_first_of(" \t,;"), line.size());
  const std::string_view following = trimmed(line.substr(end)).substr(0, 1);
  return following == "," || following == ";" ? following : " \t";
}

std::string_view unquoted(std::string_view field) {
  const bool quoted = field.size() >= 2 && field.front() == '"' && field.back() == '"';
  return quoted ? trimmed(field.substr(1, field.size() - 2)) : field;
}

// Its value is not used, so a decimal comma does no harm.
bool looks_like_weight(std::string_view field) {
  return field.find_first_of(decimal_digits) != nowhere &&
         field.find_first_not_of("0123456789+-.,eE") == nowhere;
}

// The limit on the file's size would not hold for what is packed in it.
InputFile uncompressed_edge_list(const std::string& path) {
  InputFile file("edge list", path);
  if (file.compression() != "none") {
    file.refuse("is compressed with " + file.compression() + "; decompress it first");
  }
  return file;
}

}  // namespace

EdgeReader::EdgeReader(const std::string& path) : lines_(uncompressed_edge_list(path)) {
  std::error_code error;
  if (std::filesystem::file_size(path, error) > largest_file && !error) {
    lines_.refuse_file("is larger than the limit of " +
                       format_quantity(largest_file, Dimension::size));
  }
}

std::optional<EdgeReader::Edge> EdgeReader::next() {
  while (const std::optional<std::string_view> line = lines_.next()) {
    // Its line of sizes would pass for an edge.
    if (line->rfind("%%MatrixMarket", 0) == 0) {
      lines_.refuse_line("this is a Matrix Market file; remove this line and the line of sizes");
    }
    split(trimmed(line->substr(0, std::min(line->find('#'), line->find('%')))));
    if (fields_.empty()) continue;
    if (!std::exchange(past_header_, true) && names_columns()) {
      check_column_order();
      continue;
    }
    any_edge_ = true;
    return edge();
  }
  if (!any_edge_) lines_.refuse_file("has no edges");
  return std::nullopt;
}

void EdgeReader::split(std::string_view line) {
  fields_.clear();
  const std::string_view separators = separators_of(line);
  while (!line.empty()) {
    const size_t end = std::min(line.find_first_of(separators), line.size());
    fields_.push_back(unquoted(trimmed(line.substr(0, end))));
    line = trimmed(line.substr(std::min(end + 1, line.size())));
  }
  while (!fields_.empty() && fields_.back().empty()) fields_.pop_back();
}

bool EdgeReader::names_columns() const {
  return fields_.size() >= 2 && std::none_of(fields_.begin(), fields_.end(), [](auto field) {
           return field.empty() || looks_like_weight(field.substr(0, 1)) ||
                  looks_like_weight(field);
         });
}

// Whole weights would pass for ids.
void EdgeReader::check_column_order() const {
  if (lower_case(fields_[0]) == "weight" || lower_case(fields_[1]) == "weight") {
    lines_.refuse_line("the two vertex ids must come first, and then the weight");
  }
}

EdgeReader::Edge EdgeReader::edge() const {
  const uint64_t from = vertex_id(fields_[0]);
  if (fields_.size() < 2 || fields_.size() > 3) {
    lines_.refuse_line(
        "expected two vertex ids and perhaps a weight, but the number of fields is " +
        std::to_string(fields_.size()));
  }
  const uint64_t to = vertex_id(fields_[1]);
  if (fields_.size() == 3 && !looks_like_weight(fields_[2])) {
    lines_.refuse_line("the weight " + in_quotes(fields_[2]) + " is not a number");
  }
  return {from, to};
}

uint64_t EdgeReader::vertex_id(std::string_view field) const {
  if (const std::optional<uint64_t> id = parse_digits(field, 10)) return *id;
  if (field.empty()) lines_.refuse_line("a vertex id is missing");
  lines_.refuse_line(in_quotes(field) + " is not a vertex id, a whole number from 0 to " +
                     std::to_string(UINT64_MAX) + "; a comment starts with '#'");
}

}  // namespace secnvm::irregular
