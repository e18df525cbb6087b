#pragma once

#include <filesystem>
#include <string_view>

namespace glinda::acoustic {

/// Throws, naming the cause, if write_output() is bound to fail or would replace `input`.
void check_output(const std::filesystem::path& file, const std::filesystem::path& input);

/// Replaces the file whole or not at all. An empty name means standard output.
void write_output(const std::filesystem::path& file, std::string_view contents);

}  // namespace glinda::acoustic
