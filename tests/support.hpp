#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace glinda::test {

/// A fresh folder that is removed with all its contents.
class TemporaryFolder {
 public:
  TemporaryFolder();
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;
  ~TemporaryFolder();

  const std::filesystem::path& path() const { return path_; }
  std::filesystem::path operator/(std::string_view name) const { return path_ / name; }
  /// Returns the new file's path.
  std::filesystem::path write(std::string_view name, std::string_view contents) const;

 private:
  std::filesystem::path path_;
};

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
