#include "apps/acoustic/quantity.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace glinda::acoustic {

Column::Column(const Table& table, const Quantity& quantity) : quantity_(&quantity) {
  std::vector<std::string> cells(table.header().cells.size());
  std::ranges::transform(table.header().cells, cells.begin(), simplified);
  for (const std::string& name : quantity.names) {
    for (const Unit& unit : quantity.units) {
      for (const std::string& spelling : unit.spellings) {
        if (std::ranges::count(cells, name + spelling) == 0) continue;
        index_ = *table.column(name + spelling);
        unit_ = &unit;
        return;
      }
    }
  }
}

std::optional<double> Column::value(Table& table, const Table::Row& row) const {
  const std::optional<double> number = unit_ != nullptr ? table.number(row, index_) : std::nullopt;
  if (!number) return std::nullopt;
  const double converted = *number * unit_->scale + unit_->offset;
  if (converted < quantity_->low || converted > quantity_->high) {
    const auto as_in_file = [this](double bound) { return (bound - unit_->offset) / unit_->scale; };
    table.fail(row, fmt::format("{} is {}, but the {} must be from {:.7g} to {:.7g}",
                                excerpt(table.header().cells[index_]), *number, quantity_->title,
                                as_in_file(quantity_->low), as_in_file(quantity_->high)));
  }
  return converted;
}

double Column::required_value(Table& table, const Table::Row& row) const {
  const std::optional<double> converted = value(table, row);
  if (!converted) table.fail(row, excerpt(table.header().cells[index_]) + " is empty");
  return *converted;
}

void Column::refuse_unknown_unit(const Table& table, std::string_view advice) const {
  if (unit_ != nullptr) return;
  for (const std::string& cell : table.header().cells) {
    // All of it, or all before its last word.
    const std::size_t last_word = cell.find_last_of("_ ([");
    if (std::ranges::count(quantity_->names, simplified(cell)) +
            std::ranges::count(quantity_->names, simplified(cell.substr(0, last_word))) ==
        0)
      continue;
    std::vector<std::string> units;
    units.reserve(quantity_->units.size());
    for (const Unit& unit : quantity_->units) units.push_back(unit.spellings.front());
    table.fail(table.header(), fmt::format("the column '{}' names no known unit of {} ({}){}", excerpt(cell),
                                           quantity_->title, fmt::join(units, ", "), advice));
  }
}

}  // namespace glinda::acoustic
