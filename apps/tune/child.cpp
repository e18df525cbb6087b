#include "apps/tune/child.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <chrono>
#include <csignal>
#include <cstdio>
#include <system_error>
#include <thread>

#include "apps/common/stopwatch.hpp"

namespace glinda::tune {
namespace {

volatile std::sig_atomic_t received_signal = 0;
volatile std::sig_atomic_t child_has_it_too = 0;

void note_signal(int number, siginfo_t* info, void* /*context*/) {
  // The terminal sends Ctrl-C to the whole group.
  child_has_it_too = info->si_code == SI_KERNEL ? 1 : 0;
  received_signal = number;
}

std::vector<char*> pointers_to(std::vector<std::string>& strings) {
  std::vector<char*> pointers;
  pointers.reserve(strings.size() + 1);
  for (std::string& string : strings) pointers.push_back(string.data());
  pointers.push_back(nullptr);
  return pointers;
}

}  // namespace

Child::Child(std::vector<std::string> command, const Options& options) {
  struct sigaction action {};
  action.sa_sigaction = note_signal;
  action.sa_flags = SA_SIGINFO | SA_RESTART;
  for (const int number : {SIGINT, SIGTERM}) sigaction(number, &action, nullptr);

  std::vector<std::string> environment;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string inherited = *entry;
    if (!options.environment.contains(inherited.substr(0, inherited.find('='))))
      environment.push_back(inherited);
  }
  for (const auto& [name, value] : options.environment)
    environment.push_back(std::string(name).append("=").append(value));

  posix_spawn_file_actions_t files{};
  posix_spawn_file_actions_init(&files);
  if (!options.log.empty()) {
    posix_spawn_file_actions_addopen(&files, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_addopen(&files, STDERR_FILENO, options.log.c_str(), O_WRONLY | O_CREAT | O_TRUNC,
                                     S_IRUSR | S_IWUSR);
  }
  if (!options.log.empty() || options.output_to_stderr)
    posix_spawn_file_actions_adddup2(&files, STDERR_FILENO, STDOUT_FILENO);
  std::fflush(nullptr);
  const int error = posix_spawnp(&pid_, command.front().c_str(), &files, nullptr, pointers_to(command).data(),
                                 pointers_to(environment).data());
  posix_spawn_file_actions_destroy(&files);
  if (error != 0) throw std::system_error(error, std::generic_category(), "cannot run " + command.front());
}

Child::~Child() { wait(); }

std::optional<int> Child::wait_for(double seconds) {
  const apps::Stopwatch stopwatch;
  while (!status_) {
    if (received_signal != 0 && child_has_it_too == 0 && !signalled_)
      signalled_ = kill(pid_, received_signal) == 0;
    int status = 0;
    const double waited = stopwatch.seconds();
    if (waitpid(pid_, &status, WNOHANG) != 0) {
      status_ = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
    } else if (waited >= seconds) {
      break;
    } else {
      // Ever less often, so as to leave the cores to the program that is being timed.
      std::this_thread::sleep_for(std::chrono::duration<double>(0.002 + waited / 8));
    }
  }
  return status_;
}

int Child::wait() {
  while (!wait_for(0.2)) {
  }
  return *status_;
}

int Child::interruption() { return received_signal; }

std::filesystem::path companion(const std::string& name) {
  auto file = (std::filesystem::read_symlink("/proc/self/exe").parent_path() / GLINDA_COMPANION_DIR / name)
                  .lexically_normal();
  if (!exists(file)) throw std::runtime_error("this installation lacks " + file.string());
  return file;
}

}  // namespace glinda::tune
