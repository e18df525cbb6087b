#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace glinda::acoustic {

// Profile formats that are not plain tables. Each is rewritten as one, line for line, so that messages give
// the lines of the user's file. Nothing is returned for text of another format.

/// The University of Wyoming's text listing, alone or in its web page.
std::optional<std::string> table_from_wyoming(const std::string& name, std::string_view text);

struct NcpaTable {
  std::string text;
  /// The ground above sea level, if the file gives it.
  std::optional<double> ground_m;
};

/// A G2S or NCPA profile, whose `#%` lines describe the columns.
std::optional<NcpaTable> table_from_ncpa(const std::string& name, std::string_view text);

}  // namespace glinda::acoustic
