#pragma once

#include <optional>
#include <string>
#include <vector>

#include "apps/acoustic/table.hpp"

namespace glinda::acoustic {

/// A unit, as simplified() leaves its spellings. In the program's own unit, a value is value * scale +
/// offset.
struct Unit {
  std::vector<std::string> spellings;
  double scale = 1;
  double offset = 0;
};

/// Something that a column may hold. The column is named by one of `names`, followed by a unit.
struct Quantity {
  std::string title;
  /// As simplified() leaves them, best first.
  std::vector<std::string> names;
  /// The program's own unit is first.
  std::vector<Unit> units;
  /// Values outside these are mistakes, or codes for "missing".
  double low;
  double high;
};

inline const std::vector<Unit> length_units{
    {{"m", "metres", "meters", "gpm"}}, {{"km"}, 1000}, {{"ft", "feet"}, 0.3048}};

/// The column of a table that holds a quantity, if any does.
class Column {
 public:
  Column(const Table& table, const Quantity& quantity);

  explicit operator bool() const { return unit_ != nullptr; }
  std::size_t index() const { return index_; }
  bool is_converted() const { return unit_ != nullptr && unit_->scale != 1; }

  /// In the program's own unit. Nothing for an empty cell, or without a column.
  std::optional<double> value(Table& table, const Table::Row& row) const;
  double required_value(Table& table, const Table::Row& row) const;

  /// Throws if the quantity has no column, but a header names it without a known unit. `advice` ends the
  /// message.
  void refuse_unknown_unit(const Table& table, std::string_view advice) const;

 private:
  const Quantity* quantity_;
  const Unit* unit_ = nullptr;
  std::size_t index_ = 0;
};

}  // namespace glinda::acoustic
