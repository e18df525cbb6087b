#include "glinda/explain.hpp"

#include <algorithm>
#include <iomanip>
#include <ostream>
#include <sstream>

#include "profiler/shape.hpp"
#include "tuning-db/record.hpp"

namespace glinda {

std::string format_seconds(double seconds) {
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

Explanation explain_record(const db::Record& record) {
  Explanation explanation;
  explanation.label = record.key.label;
  explanation.elements = record.elements;
  explanation.calls = record.calls;
  if (!record.profile.empty()) {
    explanation.shape = name(classify(record.profile));
    explanation.work_seconds = record.profile.load().work;
    explanation.longest_seconds = record.profile.load().longest;
  }
  explanation.plan = to_string(record.plan);
  for (const db::Rating& rating : record.ratings) {
    explanation.alternatives.push_back(
        {to_string(rating.variant), rating.predicted_seconds, rating.measured_seconds});
  }
  return explanation;
}

std::string Explanation::verdict(const Alternative& alternative) const {
  if (alternative.variant == plan) return "the plan";
  const auto winner = std::ranges::find(alternatives, plan, &Alternative::variant);
  const bool ran = alternative.measured_seconds > 0;
  const auto time = ran ? &Alternative::measured_seconds : &Alternative::predicted_seconds;
  if (winner == alternatives.end() || alternative.*time == 0 || (*winner).*time == 0)
    return ran ? "lost earlier" : "not tried";
  std::ostringstream text;
  text << (ran ? "took " : "not tried: should take ") << std::fixed << std::setprecision(2)
       << alternative.*time / (*winner).*time << " times as long";
  return text.str();
}

std::string Explanation::devices() const {
  std::ostringstream text;
  if (last_host_threads > 0)
    text << "host (" << last_host_threads << (last_host_threads == 1 ? " thread)" : " threads)");
  for (const Share& share : last_shares) {
    text << (text.tellp() > 0 ? ", " : "") << share.accelerator << " (" << std::setprecision(3)
         << 100 * static_cast<double>(share.elements) / static_cast<double>(elements)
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
    text << "shape:    " << explanation.shape << ", " << format_seconds(explanation.work_seconds)
         << " of work, longest element about " << format_seconds(explanation.longest_seconds) << '\n';
  }
  text << "plan:     " << explanation.plan << '\n';
  if (!explanation.last_variant.empty()) {
    text << "last run: " << explanation.last_variant << ", " << format_seconds(explanation.last_seconds)
         << '\n'
         << "devices:  " << explanation.devices() << '\n';
  }
  const auto row = [&](const std::string& variant, const std::string& predicted, const std::string& measured,
                       const std::string& verdict) {
    text << "  " << std::left << std::setw(32) << variant << std::right << std::setw(10) << predicted
         << std::setw(10) << measured << (verdict.empty() ? "" : "  ") << verdict << '\n';
  };
  if (!explanation.alternatives.empty()) row("variant", "predicted", "measured", "");
  for (const auto& alternative : explanation.alternatives) {
    row(alternative.variant, format_seconds(alternative.predicted_seconds),
        format_seconds(alternative.measured_seconds), explanation.verdict(alternative));
  }
  return out << text.str();
}

}  // namespace glinda
