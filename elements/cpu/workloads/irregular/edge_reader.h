// Reads a text file with an edge on each line: two vertex ids, and perhaps a weight.
//
// Ids are whole numbers below 2^64, and may be sparse. Blanks, a comma or a semicolon separate the
// fields, which may be quoted. # and % start comments, and the first row may name the columns.
#pragma once

#include "files/line_reader.h"

namespace secnvm::irregular {

class EdgeReader {
 public:
  // Within this size, vertices and edges can be numbered in 32 bits.
  static constexpr uint64_t largest_file = uint64_t{2} << 30;

  struct Edge {
    uint64_t from = 0;
    uint64_t to = 0;
  };

  explicit EdgeReader(const std::string& path);

  // Empty at the end. Throws an InputError that names a bad line, or for a file without edges.
  std::optional<Edge> next();

 private:
  void split(std::string_view line);
  [[nodiscard]] bool names_columns() const;
  void check_column_order() const;
  [[nodiscard]] Edge edge() const;
  [[nodiscard]] uint64_t vertex_id(std::string_view field) const;

  LineReader lines_;
  std::vector<std::string_view> fields_;
  bool past_header_ = false;
  bool any_edge_ = false;
};

}  // namespace secnvm::irregular
