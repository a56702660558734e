// The columns of a text format, from their description in one line. docs/workloads.md has the
// words.
//
// Without an op column every record reads, and below the caches so does a fetch. Without a size, an
// access above the caches runs to the end of its 8-byte word, and one below is an aligned 64 bytes.
#pragma once

#include <string>
#include <vector>

#include "files/fields.h"

namespace secnvm {

struct Column {
  enum class Role : uint8_t {
    // These are numbers.
    address,
    writeback,
    size,
    time,
    gap,
    count,
    core,
    read_pc,
    // These are not.
    op,
    skipped,
    rest,
  };
  static constexpr size_t numeric_roles = static_cast<size_t>(Role::op);

  Role role = Role::skipped;
  unsigned base = 0;  // 0 is decimal, or hexadecimal after 0x.
  bool optional = false;

  bool read(std::string_view field, uint64_t& number) const {
    if (base == 16) return read_hex(field, number);
    return base == 10 ? read_digits(field, 10, number) : read_number(field, number);
  }
  // Of a number, for a message: "a hexadecimal address".
  [[nodiscard]] std::string meaning() const;
};

enum class Access : uint8_t { read, write, fetch, ignored };

struct Columns {
  // Throws BadRecord, with what is wrong in the description.
  explicit Columns(std::string_view description);

  [[nodiscard]] bool has(Column::Role role) const;
  // Null for a name that the op column does not have.
  [[nodiscard]] const Access* access_named(std::string_view field) const {
    for (const auto& [name, access] : operations) {
      if (spells(field, name)) return &access;
    }
    return nullptr;
  }
  // "R or W".
  [[nodiscard]] std::string known_operations() const;

  std::vector<Column> columns;
  std::vector<std::pair<std::string, Access>> operations;  // By their names in upper case.

 private:
  void add(std::string_view word);
  void add_operations(std::string_view lists);
};

}  // namespace secnvm
