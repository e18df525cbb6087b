#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "apps/common/temporary_folder.hpp"

namespace glinda::test {

using apps::TemporaryFolder;

std::string read_file(const std::filesystem::path& file);

/// A file of the optional real data. Tests that need one skip if it does not exist.
std::filesystem::path data_file(std::string_view name);

struct Finished {
  int status = 0;
  std::string out;
  std::string err;
  long peak_kilobytes = 0;
};

/// Runs a shell command in `folder`, with the built programs on its path and its tuning database in
/// folder/db.
Finished run_in(const TemporaryFolder& folder, const std::string& command);

}  // namespace glinda::test
