#pragma once

#include <gtest/gtest.h>

#include <numbers>

#include "apps/acoustic/table.hpp"
#include "glinda/settings.hpp"

namespace glinda::test {

inline constexpr double degree = std::numbers::pi / 180;

/// A CSV file of results, by row and column name.
class Results {
 public:
  Results(const std::filesystem::path& file, const char* some_column)
      : table_(
            file.string(), acoustic::read_text(file),
            [=](const acoustic::Table& table) { return table.column(some_column).has_value(); },
            some_column) {}

  std::size_t size() const { return table_.rows().size(); }
  std::optional<double> value(std::size_t row, const char* column) {
    return table_.number(table_.rows().at(row), table_.column(column).value());
  }
  const std::string& text(std::size_t row, const char* column) const {
    return table_.rows().at(row).cells.at(table_.column(column).value());
  }

 private:
  acoustic::Table table_;
};

struct Way {
  const char* name;
  Settings settings;
};

/// Those that name no devices may use a GPU, which rounds differently.
inline const std::vector<Way> ways{
    {"default", {}},
    {"lanes", {.devices = "host", .variant = "lanes"}},
    {"scalar", {.devices = "host", .variant = "scalar"}},
    {"blocks", {.devices = "host", .variant = "blocks"}},
    {"one thread", {.devices = "host", .variant = "one-thread"}},
    {"off", {.tuning = Tuning::off}},
    {"host and emulated", {.devices = "host,emulated"}},
    {"half emulated", {.devices = "host,emulated", .split = 0.5}},
    {"emulated warps", {.devices = "emulated", .variant = "refill"}},
    {"emulated threads", {.devices = "emulated", .variant = "block-128"}},
};

}  // namespace glinda::test
