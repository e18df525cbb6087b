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

volatile std::sig_atomic_t deferred_signal = 0;

}  // namespace

// A signal may go to any thread, so blocking it in this one would not do.
Uninterrupted::Uninterrupted() {
  struct sigaction defer {};
  defer.sa_handler = [](int signal) { deferred_signal = signal; };
  defer.sa_flags = SA_RESTART;
  for (std::size_t i = 0; i < signals.size(); ++i) sigaction(signals.at(i), &defer, &before_.at(i));
}

Uninterrupted::~Uninterrupted() {
  for (std::size_t i = 0; i < signals.size(); ++i) sigaction(signals.at(i), &before_.at(i), nullptr);
  if (const int signal = deferred_signal; signal != 0) {
    deferred_signal = 0;
    std::raise(signal);
  }
}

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
    const Uninterrupted whole;
    db::publish(fs::weakly_canonical(file), contents);
  }
}

}  // namespace glinda::acoustic
