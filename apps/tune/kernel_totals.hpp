#pragma once

#include <cstdint>
#include <nlohmann/json.hpp>
#include <string>

namespace glinda::tune {

/// The calls of one kernel, as the discover tool writes them and the discover command reads them.
struct KernelTotals {
  std::string name;
  std::string kind;
  bool on_host = false;
  std::int64_t calls = 0;
  double seconds = 0;
  /// Summed over the calls: the processor time of the busiest thread, and of the average one.
  double busiest_seconds = 0;
  double mean_seconds = 0;

  void add(const KernelTotals& more) {
    if (calls == 0) *this = {more.name, more.kind, more.on_host};
    calls += more.calls;
    seconds += more.seconds;
    busiest_seconds += more.busiest_seconds;
    mean_seconds += more.mean_seconds;
  }
};

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(KernelTotals, name, kind, on_host, calls, seconds, busiest_seconds,
                                   mean_seconds)

}  // namespace glinda::tune
