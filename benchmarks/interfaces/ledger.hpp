#pragma once

#include <array>
#include <string>
#include <vector>

#include "benchmarks/suite.hpp"

namespace glinda::bench {

/// Each interface gets a small input, a usual one, and one of ten times that.
inline constexpr std::array<const char*, 3> size_names{"small", "usual", "tenfold"};

/// Such as "scan:usual". Its contenders are "cold", "warm" and, if there is one, "peer".
std::string workload_name(const std::string& interface, std::size_t size);

struct PeakMegabytes {
  double glinda;
  double peer;
};

/// What was measured of each interface.
class Ledger {
 public:
  void enter(const Suite& suite, const std::string& interface, std::size_t size, PeakMegabytes peak);
  /// The table, and then the figures.
  void print() const;

 private:
  struct Line {
    std::string workload;
    double cold, warm, peer;
    PeakMegabytes peak;
    /// For the tenfold input.
    double growth, peer_growth;
  };

  std::vector<Line> lines_;
};

void measure_calls(Suite& suite, Ledger& ledger);
void measure_commands(Suite& suite, Ledger& ledger);

}  // namespace glinda::bench
