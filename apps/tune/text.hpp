#pragma once

#include <filesystem>
#include <nlohmann/json_fwd.hpp>
#include <string>
#include <string_view>
#include <vector>

namespace glinda::tune {

/// With '?' for each control character, so that a label cannot command the terminal.
std::string printable(std::string_view text);

/// The first row is the header.
void print_table(const std::vector<std::vector<std::string>>& rows);

std::string dump(const nlohmann::json& json, int indent = -1);
void print_json(const nlohmann::json& json);

/// Throws, naming the file and the cause. Comments are allowed.
nlohmann::json read_json(const std::filesystem::path& file);

/// Such as "1.93x", or "-" if either time is 0.
std::string format_ratio(double numerator, double denominator);

}  // namespace glinda::tune
