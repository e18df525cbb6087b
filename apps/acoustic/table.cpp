#include "apps/acoustic/table.hpp"

#include <csv.h>
#include <fmt/format.h>

#include <algorithm>
#include <cerrno>
#include <cmath>
#include <fstream>
#include <stdexcept>
#include <system_error>

#include "apps/common/numbers.hpp"

namespace glinda::acoustic {
namespace {

/// Headers are looked for in this much of a file.
constexpr std::size_t max_preamble_bytes = 1U << 16U;

std::string_view trimmed(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(" \t"), text.size()));
  text.remove_suffix(text.size() - (text.find_last_not_of(" \t") + 1));
  return text;
}

struct Splitter {
  char separator;
  std::vector<Table::Row> rows;
  Table::Row row{1, {}};
  int line = 1;

  static void on_cell(void* data, std::size_t size, void* self) {
    auto& splitter = *static_cast<Splitter*>(self);
    const std::string_view cell(static_cast<const char*>(data), size);
    splitter.line += static_cast<int>(std::ranges::count(cell, '\n'));
    if (splitter.separator != ' ' || !cell.empty()) splitter.row.cells.emplace_back(trimmed(cell));
  }

  static void on_row_end(int /*terminator*/, void* self) {
    auto& splitter = *static_cast<Splitter*>(self);
    auto& cells = splitter.row.cells;
    while (!cells.empty() && cells.back().empty()) cells.pop_back();
    if (!cells.empty()) splitter.rows.push_back(std::move(splitter.row));
    splitter.row = {++splitter.line, {}};
  }
};

/// `open_line` is where a quote opens that never closes, or 0.
std::vector<Table::Row> split(std::string_view text, char separator, int& open_line) {
  Splitter splitter{separator, {}};
  csv_parser parser{};
  csv_init(&parser, CSV_REPALL_NL);
  csv_set_delim(&parser, static_cast<unsigned char>(separator));
  csv_parse(&parser, text.data(), text.size(), Splitter::on_cell, Splitter::on_row_end, &splitter);
  open_line = parser.quoted != 0 ? splitter.line : 0;
  csv_free(&parser);
  return std::move(splitter.rows);
}

}  // namespace

std::string read_text(const std::filesystem::path& file) {
  std::ifstream stream(file, std::ios::binary);
  std::string text;
  for (std::string block(1U << 16U, '\0'); stream && text.size() <= Table::max_bytes;) {
    stream.read(block.data(), std::ssize(block));
    text.append(block, 0, static_cast<std::size_t>(stream.gcount()));
  }
  if (text.size() > Table::max_bytes) {
    throw std::runtime_error(
        fmt::format("{} is larger than the limit of {} MiB", file.string(), Table::max_bytes >> 20U));
  }
  if (!stream.eof()) throw std::system_error(errno, std::generic_category(), "cannot read " + file.string());
  if (text.find('\0') != std::string::npos) {
    throw std::runtime_error(file.string() + " is not UTF-8 text; save it as CSV (UTF-8)");
  }
  if (text.starts_with("\xEF\xBB\xBF")) text.erase(0, 3);
  if (text.find('\n') == std::string::npos) std::ranges::replace(text, '\r', '\n');
  std::erase(text, '\r');
  // Text copied from a web page has no-break spaces.
  for (std::size_t at = 0; (at = text.find("\xC2\xA0", at)) != std::string::npos;)
    text.replace(at, 2, " \0", 2);
  std::erase(text, '\0');
  return text + '\n';
}

std::string simplified(std::string_view name) {
  std::string letters;
  for (const char character : name) {
    const auto byte = static_cast<unsigned char>(character);
    if (std::isalnum(byte) != 0) letters += static_cast<char>(std::tolower(byte));
  }
  return letters;
}

std::string excerpt(std::string_view text) {
  std::string shown(text.substr(0, 40));
  std::ranges::replace_if(
      shown, [](unsigned char byte) { return byte < ' '; }, ' ');
  return shown;
}

std::optional<double> parse_number(std::string_view text) {
  const std::optional<double> value = apps::to_number<double>(trimmed(text));
  return value && std::isfinite(*value) ? value : std::nullopt;
}

Table::Table(std::string name, std::string_view text, const std::function<bool(const Table&)>& has_columns,
             std::string_view wanted)
    : name_(std::move(name)) {
  const bool found = find_row(text, [&](Row& row) {
    header_ = std::move(row);
    return has_columns(*this);
  });
  if (!found) throw std::runtime_error(fmt::format("{} has no header row with {}", name_, wanted));
  read_rows(text);
  check_widths();
}

Table::Table(std::string name, std::string_view text, std::vector<std::string> columns)
    : name_(std::move(name)), header_{0, std::move(columns)} {
  const auto is_number = [](std::string cell) {
    std::ranges::replace(cell, ',', '.');
    return parse_number(cell).has_value();
  };
  // A row with empty cells at its end is shorter, so the table starts above the first full one.
  const auto is_data = [&](const Row& row) {
    return 2 * std::ranges::count_if(row.cells, is_number) > std::ssize(row.cells);
  };
  if (!find_row(text, [&](Row& row) { return row.cells.size() == header_.cells.size() && is_data(row); })) {
    throw std::runtime_error(
        fmt::format("{} has no row of {} numbers, one for each name given", name_, header_.cells.size()));
  }
  read_rows(text);
  rows_.erase(rows_.begin(), std::ranges::find_if(rows_, [&](const Row& row) {
                return row.cells.size() > 1 && is_data(row);
              }));
  check_widths();
}

/// Tries each separator, and keeps the one that gives the wanted row.
bool Table::find_row(std::string_view text, const std::function<bool(Row&)>& is_wanted) {
  for (const char separator : {',', ';', '\t', '|', ' '}) {
    separator_ = separator;
    int open_line = 0;
    std::vector<Row> rows = split(text.substr(0, max_preamble_bytes), separator, open_line);
    if (std::ranges::any_of(rows, is_wanted)) return true;
  }
  return false;
}

void Table::read_rows(std::string_view text) {
  int open_line = 0;
  rows_ = split(text, separator_, open_line);
  if (open_line != 0) fail({open_line, {}}, "a quote is never closed");
  const auto is_comment = [named = names() == 0](std::string_view cell) {
    const bool is_spreadsheet_error =
        cell == "#N/A" || (cell.find(' ') == std::string::npos && cell.find_last_of("!?") == cell.size() - 1);
    const bool is_numbered_name = named && cell.find_first_of("0123456789") == 1;
    return cell.starts_with('#') && !is_spreadsheet_error && !is_numbered_name;
  };
  std::erase_if(rows_, [&](const Row& row) {
    return row.line <= header_.line || is_comment(row.cells.front()) || row.cells == header_.cells;
  });
}

void Table::check_widths() const {
  for (const Row& row : rows_) {
    if (row.cells.size() > header_.cells.size()) {
      fail(row,
           fmt::format("it has {} cells, but the header has {}", row.cells.size(), header_.cells.size()));
    }
  }
}

std::optional<std::size_t> Table::column(std::string_view name) const {
  const auto matches = [wanted = simplified(name)](const std::string& cell) {
    return simplified(cell) == wanted;
  };
  const auto found = std::ranges::find_if(header_.cells, matches);
  if (found == header_.cells.end()) return std::nullopt;
  if (std::ranges::count_if(header_.cells, matches) > 1)
    fail(header_, fmt::format("two columns are named {}", name));
  return found - header_.cells.begin();
}

std::optional<std::size_t> Table::names() const {
  for (const char* title : {"name", "receiver", "id", "label"}) {
    if (const auto found = column(title)) return found;
  }
  return std::nullopt;
}

std::optional<double> Table::number(const Row& row, std::size_t column) {
  if (column >= row.cells.size() || row.cells[column].empty()) return std::nullopt;
  const std::string& cell = row.cells[column];
  const auto refuse = [&](std::string_view why) {
    fail(row, fmt::format("{} is '{}', {}", excerpt(header_.cells[column]), excerpt(cell), why));
  };
  std::string text = cell;
  constexpr std::string_view minus_sign = "\xE2\x88\x92";
  if (text.starts_with(minus_sign)) text.replace(0, minus_sign.size(), "-");
  const std::size_t mark = text.find_first_of(".,");
  if (mark != std::string::npos) {
    if (decimal_mark_ == 0) decimal_mark_ = text[mark];
    if (text[mark] != decimal_mark_)
      refuse("but the file mixes points and commas; remove the thousands separators");
    if (text[mark] == separator_ && mark + 4 == text.size())
      refuse("where the comma may mark thousands or decimals; remove it or use a point");
    text[mark] = '.';
  }
  const std::optional<double> value = parse_number(text);
  if (!value) refuse("which is not a finite number");
  return value;
}

double Table::required_number(const Row& row, std::size_t column) {
  const std::optional<double> value = number(row, column);
  if (!value) fail(row, header_.cells[column] + " is empty");
  return *value;
}

void Table::fail(const Row& row, std::string_view cause) const {
  throw std::runtime_error(fmt::format("{}, line {}: {}", name_, row.line, cause));
}

}  // namespace glinda::acoustic
