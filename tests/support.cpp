#include "tests/support.hpp"

#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <fstream>
#include <sstream>

namespace glinda::test {

namespace fs = std::filesystem;

std::string read_file(const fs::path& file) {
  std::ostringstream contents;
  contents << std::ifstream(file, std::ios::binary).rdbuf();
  return contents.str();
}

fs::path data_file(std::string_view name) { return fs::path(GLINDA_DATA_DIR) / name; }

Finished run_in(const TemporaryFolder& folder, const std::string& command) {
  const std::string programs = fs::read_symlink("/proc/self/exe").parent_path();
  const std::string script =
      R"(cd "$1" && export PATH="$2:$PATH" GLINDA_DB="$1/db" && exec >.out 2>.err; )" + command;
  const pid_t child = fork();
  if (child == 0) {
    execl("/bin/sh", "sh", "-c", script.c_str(), "sh", folder.path().c_str(), programs.c_str(), nullptr);
    _exit(127);
  }
  int status = 0;
  rusage usage{};
  wait4(child, &status, 0, &usage);
  return {WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status), read_file(folder / ".out"),
          read_file(folder / ".err"), usage.ru_maxrss};
}

}  // namespace glinda::test
