#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace glinda::acoustic {

/// A table of delimited text, as people and spreadsheets save it. Faults are thrown as std::runtime_error,
/// with the file's name and the line.
class Table {
 public:
  static constexpr std::uintmax_t max_bytes = 64U << 20U;

  struct Row {
    int line = 0;
    std::vector<std::string> cells;
  };

  /// Finds the separator and the header: the first row after which `has_columns` holds. Rows above it are a
  /// title. `wanted` names those columns in an error.
  Table(std::string name, std::string_view text, const std::function<bool(const Table&)>& has_columns,
        std::string_view wanted);

  /// With the columns' names given. The table starts at the first row that holds as many cells, most of them
  /// numbers.
  Table(std::string name, std::string_view text, std::vector<std::string> columns);

  const Row& header() const { return header_; }

  /// Ignores case, blanks and punctuation, so that "Height (m)" matches "height_m".
  std::optional<std::size_t> column(std::string_view name) const;

  /// The column that names the rows, if there is one.
  std::optional<std::size_t> names() const;

  /// Without blank rows, comments and repeats of the header.
  const std::vector<Row>& rows() const { return rows_; }

  /// Nothing for an empty cell. Anything else must be a finite number.
  std::optional<double> number(const Row& row, std::size_t column);
  double required_number(const Row& row, std::size_t column);

  [[noreturn]] void fail(const Row& row, std::string_view cause) const;

 private:
  bool find_row(std::string_view text, const std::function<bool(Row&)>& is_wanted);
  void read_rows(std::string_view text);
  void check_widths() const;

  std::string name_;
  char separator_ = ',';
  /// '.' or ',', once a number has shown which this file uses.
  char decimal_mark_ = 0;
  Row header_;
  std::vector<Row> rows_;
};

/// With '\n' at the end of every line, and no byte-order mark. Throws if the file is not text, or too large.
std::string read_text(const std::filesystem::path& file);

/// Only the letters and digits, in lower case.
std::string simplified(std::string_view name);

/// The start of a user's text, fit for a message of one line.
std::string excerpt(std::string_view text);

/// The whole of `text` as a finite number.
std::optional<double> parse_number(std::string_view text);

}  // namespace glinda::acoustic
