#include "apps/acoustic/listings.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <stdexcept>
#include <vector>

#include "apps/acoustic/quantity.hpp"

namespace glinda::acoustic {
namespace {

using Words = std::vector<std::string_view>;

Words lines_of(std::string_view text) {
  Words lines;
  for (std::size_t end = 0; (end = text.find('\n')) != std::string_view::npos; text.remove_prefix(end + 1)) {
    lines.push_back(text.substr(0, end));
  }
  return lines;
}

Words words_of(std::string_view line, std::string_view blanks = " \t") {
  Words words;
  for (std::size_t begin = 0; (begin = line.find_first_not_of(blanks, begin)) != std::string_view::npos;
       begin += words.back().size()) {
    words.push_back(line.substr(begin, line.find_first_of(blanks, begin) - begin));
  }
  return words;
}

[[noreturn]] void refuse_line(const std::string& name, std::size_t index, std::string_view cause) {
  throw std::runtime_error(fmt::format("{}, line {}: {}", name, index + 1, cause));
}

bool is_wyoming_header(std::string_view line) {
  const Words words = words_of(line.substr(0, 200));
  return words.size() > 2 && simplified(words[0]) == "pres" && simplified(words[1]) == "hght";
}

/// Puts each word under the heading whose end it shares, since blank cells leave no other trace.
std::optional<Words> wyoming_cells(std::string_view line, std::string_view header) {
  const Words headings = words_of(header);
  Words words = words_of(line);
  if (words.size() == headings.size()) return words;
  Words cells(headings.size());
  for (const std::string_view word : words) {
    const auto heading = std::ranges::find(headings, word.end() - line.begin(), [&](std::string_view other) {
      return other.end() - header.begin();
    });
    if (heading == headings.end()) return std::nullopt;
    cells[heading - headings.begin()] = word;
  }
  return cells;
}

bool describes_column(std::string_view line) {
  return line.substr(std::min(line.find_first_not_of(" \t"), line.size())).starts_with("#%");
}

std::optional<double> metres_in(std::string_view number, std::string_view unit_name) {
  const std::optional<double> value = parse_number(number);
  for (const Unit& unit : length_units) {
    if (value && std::ranges::count(unit.spellings, simplified(unit_name)) > 0) return *value * unit.scale;
  }
  return std::nullopt;
}

/// The header takes the place of the first #% line.
std::string rows_under(const std::string& header, const Words& lines) {
  const auto first = std::ranges::find_if(lines, describes_column);
  std::string text = std::string(first - lines.begin(), '\n') + header + '\n';
  for (auto line = first + 1; line != lines.end(); ++line) {
    const Words words = words_of(*line);
    if (!words.empty() && !words[0].starts_with('#')) text += fmt::format("{}", fmt::join(words, ";"));
    text += '\n';
  }
  return text;
}

}  // namespace

std::optional<std::string> table_from_wyoming(const std::string& name, std::string_view text) {
  const Words lines = lines_of(text);
  const auto header = std::ranges::find_if(lines, is_wyoming_header);
  if (header == lines.end()) return std::nullopt;
  if (const auto second = std::find_if(header + 1, lines.end(), is_wyoming_header); second != lines.end()) {
    refuse_line(name, second - lines.begin(), "a second sounding starts here; save one to a file");
  }
  std::size_t index = header - lines.begin();
  std::string table(index, '\n');
  const Words headings = words_of(*header);
  for (bool has_units = false; ++index < lines.size(); table += '\n') {
    const std::string_view line = lines[index].substr(0, lines[index].find('<'));
    const Words words = words_of(line);
    if (line.find_first_not_of("- \t") == std::string_view::npos) {
      // A rule or a blank line.
    } else if (!has_units) {
      if (words.size() != headings.size())
        refuse_line(name, index, "the row of units does not match the headings above it");
      table += '\n';
      for (std::size_t i = 0; i < words.size(); ++i) table += fmt::format("{}_{};", headings[i], words[i]);
      has_units = true;
    } else if (simplified(words.front()) == "station") {
      break;
    } else {
      const std::optional<Words> cells = wyoming_cells(line, *header);
      if (!cells)
        refuse_line(name, index,
                    "its values do not line up with the headings, so its blank cells cannot be told");
      table += fmt::format("{}", fmt::join(*cells, ";"));
    }
    if (has_units && line.size() < lines[index].size()) break;
  }
  return table + '\n';
}

std::optional<NcpaTable> table_from_ncpa(const std::string& name, std::string_view text) {
  const Words lines = lines_of(text);
  NcpaTable table;
  std::map<double, std::string> columns;
  for (std::size_t index = 0; index < lines.size(); ++index) {
    if (!describes_column(lines[index])) continue;
    const Words fields = words_of(lines[index].substr(lines[index].find('%') + 1), " \t,");
    const std::optional<double> column = fields.size() >= 3 ? parse_number(fields[0]) : std::nullopt;
    if (!column) refuse_line(name, index, "a #% line needs a column's number, name and unit");
    if (*column != 0) {
      const bool is_new = columns.emplace(*column, fmt::format("{}_{};", fields[1], fields[2])).second;
      if (!is_new) refuse_line(name, index, "this column's number is not new");
    } else if (simplified(fields[1]) == "z0") {
      table.ground_m = metres_in(fields.back(), fields[2]);
      if (!table.ground_m) refuse_line(name, index, "Z0 needs a unit of length and a value");
    }
  }
  if (columns.empty()) return std::nullopt;
  if (columns.begin()->first != 1 || columns.rbegin()->first != static_cast<double>(columns.size())) {
    throw std::runtime_error(name + ": its #% lines skip a column; name them all with --columns");
  }
  std::string header;
  for (const auto& column : columns) header += column.second;
  table.text = rows_under(header, lines);
  return table;
}

}  // namespace glinda::acoustic
