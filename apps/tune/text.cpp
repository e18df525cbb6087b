#include "apps/tune/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cerrno>
#include <fstream>
#include <nlohmann/json.hpp>
#include <system_error>

namespace glinda::tune {

std::string printable(std::string_view text) {
  std::string safe(text);
  std::ranges::replace_if(
      safe, [](unsigned char byte) { return byte < ' ' || byte == 0x7F; }, '?');
  return safe;
}

void print_table(const std::vector<std::vector<std::string>>& rows) {
  constexpr std::size_t widest = 48;
  std::vector<std::size_t> widths(rows.front().size());
  for (const auto& row : rows) {
    for (std::size_t i = 0; i < row.size(); ++i) widths[i] = std::clamp(row[i].size(), widths[i], widest);
  }
  for (const auto& row : rows) {
    std::string line;
    for (std::size_t i = 0; i < row.size(); ++i) {
      line += printable(row[i]);
      if (i + 1 < row.size()) line.append(2 + widths[i] - std::min(widths[i], row[i].size()), ' ');
    }
    fmt::print("{}\n", line);
  }
}

std::string dump(const nlohmann::json& json, int indent) {
  return json.dump(indent, ' ', false, nlohmann::json::error_handler_t::replace);
}

void print_json(const nlohmann::json& json) { fmt::print("{}\n", dump(json, 2)); }

nlohmann::json read_json(const std::filesystem::path& file) {
  constexpr std::uintmax_t max_bytes = 256U << 20U;
  constexpr int max_depth = 16;
  std::error_code unknown_size;
  if (const auto bytes = std::filesystem::file_size(file, unknown_size); !unknown_size && bytes > max_bytes) {
    throw std::runtime_error(
        fmt::format("{} is larger than the limit of {} MiB", file.string(), max_bytes >> 20U));
  }
  std::ifstream stream(file, std::ios::binary);
  if (!stream) throw std::system_error(errno, std::generic_category(), "cannot read " + file.string());
  // Copying and printing JSON recurse, so a deep document would overflow the stack.
  const auto limit_depth = [](int depth, nlohmann::json::parse_event_t, nlohmann::json&) {
    return depth <= max_depth ? true : throw std::runtime_error("it is nested too deeply");
  };
  try {
    return nlohmann::json::parse(stream, limit_depth, true, true);
  } catch (const std::exception& error) {
    throw std::runtime_error(fmt::format("{} is not valid JSON: {}", file.string(), printable(error.what())));
  }
}

std::string format_ratio(double numerator, double denominator) {
  return numerator > 0 && denominator > 0 ? fmt::format("{:.2f}x", numerator / denominator) : "-";
}

}  // namespace glinda::tune
