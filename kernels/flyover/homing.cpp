#include "kernels/flyover/homing.hpp"

#include <algorithm>
#include <numbers>
#include <utility>

namespace glinda::flyover {
namespace {

Direction direction_at(double radians) { return {std::cos(radians), std::sin(radians)}; }

/// Judges a ray by its crossing. The time is that at which its wavefront passes the receiver.
Eigenray describe(const Spoke& spoke, const Spoke::Ray& ray, const Arrival& arrival) {
  constexpr double degrees = 180 / std::numbers::pi;
  const Crossing& at = spoke.crossing(ray, arrival.crossing);
  const double overshoot = at.along_m - spoke.aim().far_m;
  const auto [cos, sin] = spoke.aim().bearing;
  const auto [along, across, up] = ray.slowness;
  const double azimuth = std::atan2(along * cos - across * sin, along * sin + across * cos) * degrees;
  return {std::atan2(up, std::hypot(along, across)) * degrees,
          azimuth < 0 ? azimuth + 360 : azimuth,
          at.time_s - at.p_along * overshoot - at.p_across * at.across_m,
          -decibels(arrival.gain),
          arrival.reflections,
          std::hypot(overshoot, at.across_m)};
}

}  // namespace

void Homing::begin(Spoke& spoke) {
  std::vector<Arrival> arrivals;
  find_arrivals(spoke, {&spoke.aim().far_m, 1}, {&arrivals, 1});
  targets_.clear();
  for (const Arrival& arrival : arrivals) {
    const Spoke::Ray& low = spoke.rays()[arrival.low_ray];
    const Spoke::Ray& high = spoke.rays()[arrival.high_ray];
    const double width =
        spoke.crossing(high, arrival.crossing).along_m - spoke.crossing(low, arrival.crossing).along_m;
    targets_.push_back(
        {arrival, width / sine_between(low.elevation, high.elevation), -1, describe(spoke, low, arrival)});
    targets_.back().ray =
        spoke.shoot(direction_at(std::atan2(arrival.slowness.z, arrival.slowness.x)), arrival.slowness.y);
  }
}

void Homing::correct(Spoke& spoke, bool again) {
  constexpr double close_enough_m = 0.01;
  for (Target& target : targets_) {
    if (target.ray < 0) continue;
    const Spoke::Ray ray = spoke.rays()[std::exchange(target.ray, -1)];
    if (ray.crossing_count <= target.arrival.crossing) continue;
    const Crossing at = spoke.crossing(ray, target.arrival.crossing);
    if (at.reflections != target.arrival.reflections) continue;
    const Eigenray shot = describe(spoke, ray, target.arrival);
    if (shot.miss_m < target.best.miss_m) target.best = shot;
    if (!again || shot.miss_m < close_enough_m) continue;
    const double elevation = std::atan2(ray.elevation.sin, ray.elevation.cos) -
                             (at.along_m - spoke.aim().far_m) / target.metres_per_radian;
    target.ray = spoke.shoot(direction_at(elevation), ray.slowness.y - at.across_m / at.spread);
  }
}

std::vector<Eigenray> Homing::eigenrays() const {
  std::vector<Eigenray> found(targets_.size());
  std::ranges::transform(targets_, found.begin(), &Target::best);
  std::ranges::sort(found, {}, &Eigenray::time_s);
  return found;
}

}  // namespace glinda::flyover
