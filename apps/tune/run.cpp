#include <fmt/format.h>
#include <unistd.h>

#include <fstream>
#include <iostream>
#include <map>
#include <set>

#include "apps/common/stopwatch.hpp"
#include "apps/common/temporary_folder.hpp"
#include "apps/tune/child.hpp"
#include "apps/tune/describe.hpp"
#include "apps/tune/text.hpp"
#include "tuning-db/format.hpp"

namespace glinda::tune {
namespace {

/// Follows what the tuned program stores, and tells the user.
class Progress {
 public:
  Progress(std::filesystem::path journal, double budget_seconds)
      : journal_(std::move(journal)), budget_seconds_(budget_seconds) {}

  double elapsed() const { return stopwatch_.seconds(); }

  /// True if a plan is new or has changed.
  bool read_journal() {
    std::set<std::string> files;
    std::ifstream journal(journal_);
    journal.seekg(read_until_);
    for (std::string line; std::getline(journal, line) && !journal.eof(); read_until_ = journal.tellg())
      files.insert(line);
    bool changed = false;
    for (const std::string& file : files) {
      try {
        changed = update({file, db::read_record(file)}) || changed;
      } catch (const db::BadRecord& error) {
        say(fmt::format("ignoring {}: {}", file, error.what()));
      }
    }
    return changed;
  }

  void draw_bar(int run) const {
    if (!on_terminal_) return;
    constexpr int width = 30;
    const int done = static_cast<int>(width * std::min(elapsed() / budget_seconds_, 1.0));
    fmt::print(stderr, "\r[{:<{}}] {:.0f} of {:.0f} s, run {}, {} loops\033[K", std::string(done, '#'), width,
               elapsed(), budget_seconds_, run, entries_.size());
  }

  void say(const std::string& line) const {
    fmt::print(stderr, "{}glinda-tune: {}\n", on_terminal_ ? "\r\033[K" : "", printable(line));
  }

  std::vector<Entry> entries() const {
    std::vector<Entry> all;
    all.reserve(entries_.size());
    for (const auto& [file, entry] : entries_) all.push_back(entry);
    std::ranges::sort(
        all, {}, [](const Entry& entry) { return std::tie(entry.record.key.label, entry.record.elements); });
    return all;
  }

 private:
  bool update(const Entry& entry) {
    const auto known = entries_.find(entry.file);
    const bool is_new = known == entries_.end();
    const bool changed = is_new || known->second.record.plan != entry.record.plan;
    if (is_new)
      say(fmt::format("a usable plan for '{}' is stored: {}", loop_name(entry.record),
                      to_string(entry.record.plan)));
    entries_.insert_or_assign(entry.file, entry);
    return changed;
  }

  std::filesystem::path journal_;
  double budget_seconds_;
  std::streampos read_until_ = 0;
  std::map<std::filesystem::path, Entry> entries_;
  apps::Stopwatch stopwatch_;
  bool on_terminal_ = isatty(STDERR_FILENO) != 0;
};

}  // namespace

int run(const Common& common, double budget_seconds, const std::vector<std::string>& command) {
  constexpr int max_runs_without_change = 100;
  const apps::TemporaryFolder folder;
  Child::Options options{{{"GLINDA_MODE", "search"},
                          {"GLINDA_DB", database_folder(common)},
                          {"GLINDA_JOURNAL", folder / "journal"},
                          {"GLINDA_VARIANT", ""},
                          {"GLINDA_SPLIT", ""}},
                         {},
                         common.json};
  Progress progress(folder / "journal", budget_seconds);
  progress.say(
      fmt::format("running {} again and again for up to {:g} s. Its side effects happen every time, and only "
                  "the first run's output is shown.",
                  command.front(), budget_seconds));
  int status = 0;
  int runs = 0;
  // A run is never cut short, since that could damage the program's own files; none starts that would end
  // late.
  for (int last_change = 0; runs - last_change < max_runs_without_change; options.log = folder / "log") {
    const double start = progress.elapsed();
    Child child(command, options);
    ++runs;
    for (bool running = true; running;) {
      running = !child.wait_for(0.25);
      if (progress.read_journal()) last_change = runs;
      if (runs > 1) progress.draw_bar(runs);
    }
    status = child.wait();
    if (status != 0 || Child::interruption() != 0 || progress.entries().empty() ||
        2 * progress.elapsed() - start > budget_seconds)
      break;
  }

  const std::vector<Entry> entries = progress.entries();
  const bool interrupted = Child::interruption() != 0;
  if (status != 0 && !interrupted && runs > 1) std::cerr << std::ifstream(options.log).rdbuf();
  progress.say(fmt::format("{} after {} runs and {:.1f} s", interrupted ? "interrupted" : "stopped", runs,
                           progress.elapsed()));
  if (!entries.empty() || common.json) print_summaries(entries, common.json);
  if (interrupted) return 128 + Child::interruption();
  if (status != 0) throw std::runtime_error(fmt::format("{} failed with status {}", command.front(), status));
  if (entries.empty())
    throw std::runtime_error(command.front() +
                             " stored no plan; if it has no Glinda loops yet, try glinda-tune discover");
  return 0;
}

}  // namespace glinda::tune
