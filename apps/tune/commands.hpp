#pragma once

// glinda-tune's commands. Each throws std::exception with a one-line cause; those that return an int return
// the exit status.

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace glinda::tune {

/// What all commands take.
struct Common {
  /// Empty for GLINDA_DB or its default.
  std::filesystem::path database;
  bool json = false;
};

int run(const Common& common, double budget_seconds, const std::vector<std::string>& command);
int discover(const Common& common, const std::vector<std::string>& command);
int devices(const Common& common);

void list(const Common& common);
void show(const Common& common, const std::string& label);
void simulate(const Common& common, const std::filesystem::path& machine,
              const std::optional<std::string>& label);

/// What a loop is to do on a cluster.
struct Workload {
  std::int64_t calls = 1;
  std::optional<double> deadline_seconds;
};

void simulate_cluster(const Common& common, const std::filesystem::path& file, const Workload& workload,
                      const std::optional<std::string>& label);
void report(const Common& common, const std::filesystem::path& page, const std::filesystem::path& trace,
            const std::optional<std::string>& label);

/// An empty name means standard output.
void export_records(const Common& common, const std::filesystem::path& file,
                    const std::optional<std::string>& label);
void import_records(const Common& common, const std::filesystem::path& file, bool replace);

struct Pruning {
  std::optional<double> older_than_seconds;
  std::optional<std::string> label;
  bool all = false;
  bool dry_run = false;
};

void prune(const Common& common, const Pruning& pruning);

}  // namespace glinda::tune
