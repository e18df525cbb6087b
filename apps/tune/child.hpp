#pragma once

#include <sys/types.h>

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace glinda::tune {

/// A program that glinda-tune runs. Its arguments reach it as they are, with no shell between.
/// From the first one on, SIGINT and SIGTERM no longer end glinda-tune, but are passed to the program.
class Child {
 public:
  struct Options {
    std::map<std::string, std::string> environment;
    /// If set, all the program's output goes here, and it gets no input.
    std::filesystem::path log;
    /// Keeps standard output free for JSON.
    bool output_to_stderr = false;
  };

  /// Throws if the program cannot be started.
  Child(std::vector<std::string> command, const Options& options);
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;
  ~Child();

  /// The exit status as a shell gives it, or nothing if the program is still running after `seconds`.
  std::optional<int> wait_for(double seconds);
  int wait();

  /// The signal that asked glinda-tune to stop, or 0.
  static int interruption();

 private:
  pid_t pid_ = 0;
  bool signalled_ = false;
  std::optional<int> status_;
};

/// A file that is installed with glinda-tune, in its private folder.
std::filesystem::path companion(const std::string& name);

}  // namespace glinda::tune
