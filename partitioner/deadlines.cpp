#include "partitioner/deadlines.hpp"

#include <algorithm>

namespace glinda {

bool keeps_deadlines(std::span<const Demand> urgent, std::span<const double> others, int lanes,
                     double slowdown) {
  // Room for the error of the predictions.
  constexpr double margin = 1.15;
  double needed = 0;
  for (const Demand& demand : urgent) {
    needed += demand.seconds;
    double lost = 0;
    for (const double seconds : others) lost += std::min(seconds, demand.due) / lanes;
    if (needed < margin * demand.due && margin * needed * std::max(slowdown, 1.0) + lost > demand.due)
      return false;
  }
  return true;
}

Admission admit(std::span<const Demand> pending, const Demand& added) {
  Admission admission{added.seconds};
  double end = 0;
  for (const Demand& demand : pending) {
    end += demand.seconds;
    if (demand.due <= added.due) {
      admission.end = end + added.seconds;
    } else if (end <= demand.due && end + added.seconds > demand.due) {
      admission.displaces = true;
    }
  }
  return admission;
}

}  // namespace glinda
