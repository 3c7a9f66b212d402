// CSV and its relatives (RFC 4180), read row by row as people save them.
#pragma once

#include <cstdint>
#include <deque>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "roofcast/spec/error.hpp"

namespace roofcast::formats {

// Commas, semicolons, tabs or bars separate cells. Titles above the header, blank rows and spaces around
// cells are passed over, and column names match whatever their letter case, spaces and underscores.
class Table {
 public:
  // The table whose header names all of `required`, if `text` has one. `text` outlives the table.
  static std::optional<Table> find(std::string_view text, const Origin& origin,
                                   const std::vector<std::string_view>& required);
  // The names in what looks most like a header, for telling the user what there is.
  static std::vector<std::string> likely_header(std::string_view text);

  const std::vector<std::string>& header() const { return header_; }
  // Throws if two columns have the name.
  std::optional<std::size_t> column(std::string_view name) const;

  // Moves to the next row; false after the last. What `text` returned before is no longer valid.
  bool next_row();

  // These throw InputError, naming the line, the column and the value.
  std::string_view text(std::size_t column) const;  // never empty
  double number(std::size_t column) const;          // finite
  std::int64_t count(std::size_t column) const;     // whole, and not negative

  // Empty where the row has nothing there.
  std::string_view cell(std::size_t column) const { return column < cells_.size() ? cells_[column] : ""; }
  Origin origin() const { return {origin_.file, row_line_}; }

 private:
  Table(std::string_view text, Origin origin, char separator);

  // Any row, blank ones too. False at the end of the text, and where a quote is never closed.
  bool read_cells();
  std::optional<std::string_view> read_quoted_cell();
  [[noreturn]] void fail(std::size_t column, std::string_view wanted, const std::string& suggestion) const;

  std::string_view rest_;
  Origin origin_;  // at the header
  char separator_;
  int next_line_ = 1;
  int row_line_ = 0;
  std::vector<std::string> header_;
  std::vector<std::string_view> cells_;
  std::deque<std::string> unquoted_;  // cells that differ from their text in the file
};

}  // namespace roofcast::formats
