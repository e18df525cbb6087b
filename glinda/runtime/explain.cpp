#include "glinda/explain.hpp"

#include <iomanip>
#include <ostream>
#include <sstream>

namespace glinda {
namespace {

std::string duration(double seconds) {
  if (seconds <= 0) return "-";
  std::ostringstream text;
  text << std::setprecision(3);
  if (seconds < 0.9995e-6) {
    text << seconds * 1e9 << " ns";
  } else if (seconds < 0.9995e-3) {
    text << seconds * 1e6 << " us";
  } else if (seconds < 0.9995) {
    text << seconds * 1e3 << " ms";
  } else {
    text << std::fixed << std::setprecision(2) << seconds << " s";
  }
  return text.str();
}

}  // namespace

std::string Explanation::devices() const {
  std::ostringstream text;
  if (last_host_threads > 0)
    text << "host (" << last_host_threads << (last_host_threads == 1 ? " thread)" : " threads)");
  if (last_accelerator_elements > 0) {
    text << (last_host_threads > 0 ? ", " : "") << last_accelerator << " (" << std::setprecision(3)
         << 100 * static_cast<double>(last_accelerator_elements) / static_cast<double>(elements)
         << " % of the elements)";
  }
  return text.str();
}

std::ostream& operator<<(std::ostream& out, const Explanation& explanation) {
  std::ostringstream text;  // Leaves the flags of `out` alone.
  text << "loop:     " << explanation.label << ", " << explanation.elements << " elements, "
       << explanation.calls << (explanation.calls == 1 ? " call" : " calls")
       << (explanation.from_database ? ", from the tuning database" : "") << '\n';
  if (!explanation.shape.empty()) {
    text << "shape:    " << explanation.shape << ", " << duration(explanation.work_seconds)
         << " of work, longest element about " << duration(explanation.longest_seconds) << '\n';
  }
  text << "plan:     " << explanation.plan << '\n';
  if (!explanation.last_variant.empty()) {
    text << "last run: " << explanation.last_variant << ", " << duration(explanation.last_seconds) << '\n'
         << "devices:  " << explanation.devices() << '\n';
  }
  const auto row = [&](const std::string& variant, const std::string& predicted,
                       const std::string& measured) {
    text << "  " << std::left << std::setw(32) << variant << std::right << std::setw(10) << predicted
         << std::setw(10) << measured << '\n';
  };
  if (!explanation.alternatives.empty()) row("variant", "predicted", "measured");
  for (const auto& alternative : explanation.alternatives) {
    row(alternative.variant, duration(alternative.predicted_seconds), duration(alternative.measured_seconds));
  }
  return out << text.str();
}

}  // namespace glinda
