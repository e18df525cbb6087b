#include "apps/acoustic/output.hpp"

#include <unistd.h>

#include <cerrno>
#include <fstream>
#include <iostream>
#include <system_error>

#include "tuning-db/publish.hpp"

namespace glinda::acoustic {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void refuse(const fs::path& file, int cause) {
  throw std::system_error(cause, std::generic_category(),
                          "cannot write " + (file.empty() ? "the output" : file.string()));
}

}  // namespace

void check_output(const fs::path& file, const fs::path& input) {
  if (file.empty()) return;
  std::error_code ignored;
  if (fs::equivalent(file, input, ignored))
    throw std::runtime_error(file.string() + " is also the input file");
  if (fs::is_directory(file, ignored)) refuse(file, EISDIR);
  const fs::path needed = fs::exists(file, ignored) ? file : fs::absolute(file).parent_path();
  if (access(needed.c_str(), W_OK) != 0) refuse(file, errno);
}

void write_output(const fs::path& file, std::string_view contents) {
  if (file.empty()) {
    if (!(std::cout << contents).flush()) refuse(file, errno);
  } else if (fs::is_other(file) || file == "/dev/stdout") {
    // A pipe or a device cannot be replaced.
    if (!(std::ofstream(file, std::ios::app) << contents).flush()) refuse(file, errno);
  } else {
    db::publish(fs::weakly_canonical(file), contents);
  }
}

}  // namespace glinda::acoustic
