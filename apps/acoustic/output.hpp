#pragma once

#include <array>
#include <csignal>
#include <filesystem>
#include <string_view>

namespace glinda::acoustic {

/// Throws, naming the cause, if write_output() is bound to fail or would replace `input`.
void check_output(const std::filesystem::path& file, const std::filesystem::path& input);

/// While one lives, Ctrl-C and other requests to end the process wait.
class Uninterrupted {
 public:
  Uninterrupted();
  Uninterrupted(const Uninterrupted&) = delete;
  Uninterrupted& operator=(const Uninterrupted&) = delete;
  ~Uninterrupted();

 private:
  static constexpr std::array<int, 3> signals{SIGINT, SIGTERM, SIGHUP};
  std::array<struct sigaction, signals.size()> before_{};
};

/// Replaces the file whole or not at all. An empty name means standard output.
void write_output(const std::filesystem::path& file, std::string_view contents);

}  // namespace glinda::acoustic
