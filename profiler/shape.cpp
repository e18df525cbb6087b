#include "profiler/shape.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <numeric>

namespace glinda {
namespace {

/// The correlation of an element's cost with its position.
double trend(const CostProfile& profile, double mean) {
  const auto size = static_cast<double>(profile.size());
  double covariance = 0;
  double variance = 0;
  for (const Segment& segment : profile.segments()) {
    const double weight = static_cast<double>(segment.size()) / size;
    const double position = static_cast<double>(segment.begin) / size + weight / 2 - 0.5;
    covariance += weight * position * (segment.cost - mean);
    variance += weight * (segment.cost - mean) * (segment.cost - mean);
  }
  return covariance / std::sqrt(variance / 12);
}

/// The work above the mean in each cluster of costly elements, largest first.
std::vector<double> cluster_excesses(const CostProfile& profile, double mean) {
  const std::int64_t widest_gap = profile.size() / 200;
  std::vector<double> excesses;
  std::int64_t cluster_end = 0;
  for (const Segment& segment : profile.segments()) {
    if (segment.cost <= mean) continue;
    if (excesses.empty() || segment.begin - cluster_end > widest_gap) excesses.push_back(0);
    excesses.back() += (segment.cost - mean) * static_cast<double>(segment.size());
    cluster_end = segment.end;
  }
  std::ranges::sort(excesses, std::greater{});
  return excesses;
}

}  // namespace

Shape classify(const CostProfile& profile) {
  if (profile.empty()) return Shape::flat;
  const Load load = profile.load();
  const double mean = load.work / load.elements;
  std::vector<double> excesses = cluster_excesses(profile, mean);
  const double excess = std::reduce(excesses.begin(), excesses.end());
  if (excess < 0.08 * load.work) return Shape::flat;
  if (std::abs(trend(profile, mean)) > 0.8) return Shape::ramp;
  constexpr std::size_t max_peaks = 3;
  excesses.resize(max_peaks);
  return std::reduce(excesses.begin(), excesses.end()) > 0.8 * excess ? Shape::peak : Shape::heavy_tail;
}

std::string_view name(Shape shape) {
  constexpr std::array<std::string_view, 4> names{"flat", "ramp", "peak", "heavy tail"};
  return names.at(static_cast<std::size_t>(shape));
}

}  // namespace glinda
