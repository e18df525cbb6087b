#include <cxxabi.h>
#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <map>
#include <memory>
#include <nlohmann/json.hpp>

#include "apps/common/temporary_folder.hpp"
#include "apps/tune/child.hpp"
#include "apps/tune/commands.hpp"
#include "apps/tune/kernel_totals.hpp"
#include "apps/tune/text.hpp"
#include "glinda/explain.hpp"

namespace glinda::tune {
namespace {

/// Below this, waking the threads hides how they share the work.
constexpr double shortest_judged_seconds = 100e-6;

struct Finding : KernelTotals {
  bool is_judged() const { return busiest_seconds > shortest_judged_seconds * static_cast<double>(calls); }
  double idle_share() const { return is_judged() ? 1 - mean_seconds / busiest_seconds : 0; }
  bool is_wrappable() const { return kind != "scan" && !name.starts_with("Kokkos::"); }
  /// If the work could be shared evenly.
  double saved_seconds() const { return is_wrappable() ? idle_share() * seconds : 0; }
  bool is_worth_wrapping(double total_seconds) const {
    return idle_share() >= 0.1 && saved_seconds() >= 0.005 * total_seconds;
  }

  std::string advice(double total_seconds) const {
    if (!is_wrappable()) return kind == "scan" ? "scans are not tuned" : "Kokkos's own";
    if (is_worth_wrapping(total_seconds))
      return fmt::format("wrap it: up to {:.2f}x", 1 / (1 - idle_share()));
    if (busiest_seconds == 0)
      return on_host ? "idling shows only with OpenMP" : "on a GPU, idling does not show";
    if (!is_judged()) return "short: one thread may be faster";
    return idle_share() < 0.1 ? "balanced" : "too little time to matter";
  }
};

/// Kokkos names an unlabelled kernel by its functor's mangled type.
std::string demangled(const std::string& name) {
  if (name.size() < 4 || std::string_view("NZ*0123456789").find(name.front()) == std::string_view::npos)
    return name;
  const std::unique_ptr<char, void (*)(void*)> text(
      abi::__cxa_demangle(name.c_str(), nullptr, nullptr, nullptr), std::free);
  return text ? text.get() : name;
}

/// Summed over all the program's processes, longest first.
std::vector<Finding> read_findings(const std::filesystem::path& folder) {
  std::map<std::string, Finding> by_name;
  for (const auto& file : std::filesystem::directory_iterator(folder)) {
    for (const KernelTotals& kernel : read_json(file).get<std::vector<KernelTotals>>())
      by_name[kernel.name].add(kernel);
  }
  std::vector<Finding> findings;
  findings.reserve(by_name.size());
  for (const auto& [name, finding] : by_name) findings.emplace_back(finding).name = demangled(name);
  std::ranges::sort(findings, std::greater{}, &Finding::seconds);
  return findings;
}

void print_findings(const std::vector<Finding>& findings, bool json) {
  constexpr std::size_t max_rows = 30;
  double total = 0;
  for (const Finding& finding : findings) total += finding.seconds;
  double saved = 0;
  std::vector<Finding> worthwhile;
  nlohmann::json all = nlohmann::json::array();
  std::vector<std::vector<std::string>> rows{{"kernel", "calls", "time", "share", "idle", "advice"}};
  for (const Finding& finding : findings) {
    if (finding.is_worth_wrapping(total)) saved += worthwhile.emplace_back(finding).saved_seconds();
    all.push_back({{"label", finding.name},
                   {"kind", finding.kind},
                   {"calls", finding.calls},
                   {"seconds", finding.seconds},
                   {"idle_share", finding.is_judged() ? nlohmann::json(finding.idle_share()) : nullptr},
                   {"saved_seconds", finding.saved_seconds()},
                   {"wrap", finding.is_worth_wrapping(total)},
                   {"advice", finding.advice(total)}});
    if (rows.size() > max_rows) continue;
    rows.push_back({finding.name, std::to_string(finding.calls), format_seconds(finding.seconds),
                    fmt::format("{:.0f} %", 100 * finding.seconds / total),
                    finding.is_judged() ? fmt::format("{:.0f} %", 100 * finding.idle_share()) : "-",
                    finding.advice(total)});
  }
  if (json) return print_json(all);
  print_table(rows);
  if (findings.size() > max_rows)
    fmt::print("... and {} more, which --json lists\n", findings.size() - max_rows);
  if (worthwhile.empty()) return fmt::print("\nNo kernel leaves its threads idle for long.\n");
  std::ranges::sort(worthwhile, std::greater{}, &Finding::saved_seconds);
  fmt::print("\nWrap these, by the time that their threads idle:\n");
  for (const Finding& finding : worthwhile)
    fmt::print("  {}: saves up to {}\n", printable(finding.name), format_seconds(finding.saved_seconds()));
  fmt::print("All kernels together would run up to {} as fast.\n", format_ratio(total, total - saved));
}

}  // namespace

int discover(const Common& common, const std::vector<std::string>& command) {
  const apps::TemporaryFolder folder;
  const std::string tool = companion("libglinda-discover.so");
  // Kokkos 3 knows only the first name, and Kokkos 4 warns of it.
  Child child(command, {{{"KOKKOS_PROFILE_LIBRARY", tool},
                         {"KOKKOS_TOOLS_LIBS", tool},
                         {"KOKKOS_DISABLE_WARNINGS", "1"},
                         {"OMP_WAIT_POLICY", "passive"},
                         {"GOMP_SPINCOUNT", "0"},
                         {"KMP_BLOCKTIME", "0"},
                         {"GLINDA_MODE", "off"},
                         {"GLINDA_DISCOVER_DIR", folder.path()}},
                        {},
                        common.json});
  const int status = child.wait();
  if (Child::interruption() != 0) return 128 + Child::interruption();
  const std::vector<Finding> findings = read_findings(folder.path());
  if (!findings.empty()) print_findings(findings, common.json);
  if (status != 0) throw std::runtime_error(fmt::format("{} failed with status {}", command.front(), status));
  if (findings.empty()) {
    throw std::runtime_error(
        command.front() +
        " showed no kernels; it must call Kokkos::finalize, and its Kokkos must have libdl");
  }
  return 0;
}

}  // namespace glinda::tune
