#include "benchmarks/interfaces/ledger.hpp"

#include <fmt/format.h>

#include <cmath>

namespace glinda::bench {

std::string workload_name(const std::string& interface, std::size_t size) {
  return interface + ":" + size_names.at(size);
}

void Ledger::enter(const Suite& suite, const std::string& interface, std::size_t size, PeakMegabytes peak) {
  const std::string workload = workload_name(interface, size);
  const auto seconds = [&](const char* contender) { return suite.seconds(workload, contender); };
  const auto growth = [&](const char* contender) {
    return size == 2 ? seconds(contender) / suite.seconds(workload_name(interface, 1), contender) : NAN;
  };
  if (std::isnan(seconds("warm"))) return;
  lines_.push_back(
      {workload, seconds("cold"), seconds("warm"), seconds("peer"), peak, growth("warm"), growth("peer")});
}

void Ledger::print() const {
  const auto cell = [](double value) {
    return std::isnan(value) ? "-" : fmt::format("{:.{}f}", value, value < 100 ? 2 : 0);
  };
  constexpr std::string_view columns = "{:<32}{:>10}{:>10}{:>10}{:>9}{:>8}{:>8}{:>9}{:>8}\n";
  fmt::print(columns, "microseconds", "cold", "warm", "peer", "vs peer", "growth", "peer's", "peak MB",
             "peer's");
  std::vector<double> ratios;
  double worst_growth = NAN;
  for (const Line& line : lines_) {
    ratios.push_back(line.peer / line.warm);
    worst_growth = std::fmax(worst_growth, line.growth);
    fmt::print(columns, line.workload, cell(1e6 * line.cold), cell(1e6 * line.warm), cell(1e6 * line.peer),
               cell(ratios.back()), cell(line.growth), cell(line.peer_growth), cell(line.peak.glinda),
               cell(line.peak.peer));
  }
  print_figure("interfaces_vs_peer", geometric_mean(ratios));
  print_figure("interfaces_worst_vs_peer", worst(ratios));
  print_figure("interfaces_worst_growth", worst_growth);
}

}  // namespace glinda::bench
