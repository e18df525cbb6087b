#include "kernels/flyover/spoke.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace glinda::flyover {
namespace {

/// With the most crossings that a ray can have, their numbers still fit in 16 bits.
constexpr std::size_t most_rays = 2000;
/// In radians: how closely the shadow's limiting ray is found, and any edge after a ray's first hop.
constexpr double finest_angle = 2e-6;
constexpr double finest_later_angle = 3e-4;

/// An edge is refined until its rays cross this many times as far as the last receiver.
constexpr double past_receivers = 1.2;

/// Closest near the horizontal. It goes past the vertical, since wind carries a vertical ray away.
const std::vector<Direction>& first_fan() {
  static const std::vector<Direction> fan = [] {
    constexpr int half = 12;
    std::vector<Direction> directions;
    for (int i = -half; i <= half; ++i) {
      const double angle = 115 * std::numbers::pi / 180 * i * std::abs(i) / (half * half);
      if (i != 0) directions.push_back({std::cos(angle), std::sin(angle)});
    }
    return directions;
  }();
  return fan;
}

/// `a` and `b` are the same if only one ray has this crossing. A tube that has turned may fold, and so reach
/// past both its rays: `folding_angle` is the angle of such a tube, and 0 for any other.
bool is_too_wide(const Aim& aim, const Crossing& a, const Crossing& b, double folding_angle) {
  const double near = std::min(a.along_m, b.along_m);
  const double far = std::max(a.along_m, b.along_m);
  const bool holds_edge = &a == &b || a.reflections != b.reflections;
  if (holds_edge) return near < past_receivers * aim.far_m;
  const double margin = std::abs(near) * std::min(0.3, 10 * folding_angle);
  if (far + margin < aim.near_m || near - margin > aim.far_m) return false;
  return (far - near) * a.n > aim.tube_width * a.time_s || folding_angle > aim.tube_width / 4;
}

}  // namespace

void Spoke::begin(const Sky& sky, const Aim& aim) {
  sky_ = &sky;
  aim_ = aim;
  const rays::Air& mean = aim.origin.mean_air;
  time_limit_ = time_limit(aim.far_m, aim.origin.position.z + sky.plane_m(), mean.slowness);
  across_ = mean.slowness * (mean.mach * aim.bearing.sin - mean.cross_mach * aim.bearing.cos);
  traced_ = 0;
  rays_.clear();
  crossings_.clear();
  waiting_.clear();
  open_.clear();
  for (const Direction& elevation : first_fan()) {
    // No air on Earth turns a ray that leaves more steeply than 60 degrees.
    if (elevation.sin > 0.87 && aim.origin.position.z > sky.plane_m()) break;
    const int ray = shoot(elevation, across_);
    if (ray == 0) continue;
    rays_[ray - 1].next = ray;
    open_.push_back(ray - 1);
  }
  refine();
}

int Spoke::shoot(Direction elevation, double across) {
  Flight flight = sky_->launch(aim_.origin, aim_.bearing, elevation, across, time_limit_);
  flight.ray = static_cast<int>(rays_.size());
  const Leg& leg = flight.leg;
  const double along = leg.p * aim_.bearing.cos + leg.cross_p * aim_.bearing.sin;
  rays_.push_back({elevation, {along, across, std::copysign(leg.q, elevation.sin)}, leg.n});
  if (!is_hopeless(flight)) {
    waiting_.push_back(flight);
    ++traced_;
  }
  return flight.ray;
}

/// Stratified air keeps a ray's horizontal slowness, which may show that it cannot get to the plane again.
bool Spoke::is_hopeless(const Flight& flight) {
  if (aim_.origin.overhead == nullptr) return false;
  const Leg& leg = flight.leg;
  const rays::Air& air = aim_.origin.plane_air;
  const double n = air.slowness - leg.p * air.mach - leg.cross_p * air.cross_mach;
  const bool kept_off = n * n <= leg.p * leg.p + leg.cross_p * leg.cross_p;
  const bool escapes =
      leg.floor >= 0 && leg.down == 0 && EscapeTable::escapes(aim_.origin.overhead, leg.p, leg.cross_p);
  rays_[flight.ray].fell = kept_off && !escapes;
  return kept_off || escapes;
}

void Spoke::receive(std::span<Flight> flights) {
  waiting_.clear();
  for (Flight& flight : flights) {
    const Sky::Event event = sky_->resume(flight);
    if (event == Sky::Event::lost) {
      rays_[flight.ray].fell = flight.leg.down != 0 || flight.leg.turns_left <= 0;
    } else if (event == Sky::Event::changed_column || (record(flight) && !is_hopeless(flight))) {
      waiting_.push_back(flight);
    }
  }
  refine();
}

/// Returns whether the ray is to go on.
bool Spoke::record(const Flight& flight) {
  const Leg& leg = flight.leg;
  const auto [cos, sin] = aim_.bearing;
  const double x = leg.x - aim_.origin.position.x;
  const double y = leg.y - aim_.origin.position.y;
  Ray& ray = rays_[flight.ray];
  if (!add(ray, {x * cos + y * sin, y * cos - x * sin, leg.time, leg.spread, leg.height_sum, leg.height2_sum,
                 leg.p * cos + leg.cross_p * sin, leg.cross_p * cos - leg.p * sin, leg.q, leg.n, leg.ground_q,
                 static_cast<int>(leg.reflections)})) {
    return false;
  }
  if (ray.crossing_count < 3 || !sky_->stratified()) return true;
  repeat_cycle(ray);
  return false;
}

/// Returns whether the ray may have more crossings.
bool Spoke::add(Ray& ray, const Crossing& crossing) {
  if (crossing.reflections > aim_.reflections || crossings_.size() > UINT16_MAX) return false;
  ray.crossings[ray.crossing_count++] = static_cast<std::uint16_t>(crossings_.size());
  crossings_.push_back(crossing);
  // A hop's two crossings stay together.
  const bool is_past =
      ray.crossing_count % 2 == 0 && crossing.along_m > past_receivers * aim_.far_m && crossing.p_along > 0;
  return !is_past && ray.crossing_count < std::max(2 * aim_.reflections, 2) && crossing.time_s < time_limit_;
}

/// In stratified air a ray repeats itself from its third crossing on.
void Spoke::repeat_cycle(Ray& ray) {
  const Crossing first = crossing(ray, 0);
  const Crossing third = crossing(ray, 2);
  for (bool more = true; more;) {
    Crossing next = crossing(ray, ray.crossing_count - 2);
    for (const auto member : {&Crossing::along_m, &Crossing::across_m, &Crossing::time_s, &Crossing::spread,
                              &Crossing::height_sum, &Crossing::height2_sum}) {
      next.*member += third.*member - first.*member;
    }
    next.reflections += third.reflections - first.reflections;
    next.ground_q = third.ground_q;
    more = add(ray, next);
  }
}

void Spoke::refine() {
  while (waiting_.empty() && !open_.empty()) halve_open_tubes();
}

void Spoke::halve_open_tubes() {
  std::swap(open_, judged_);
  open_.clear();
  for (const int low : judged_) {
    const int high = rays_[low].next;
    if (rays_.size() >= most_rays || !needs_halving(rays_[low], rays_[high])) continue;
    const double cos = rays_[low].elevation.cos + rays_[high].elevation.cos;
    const double sin = rays_[low].elevation.sin + rays_[high].elevation.sin;
    const double scale = 1 / std::sqrt(cos * cos + sin * sin);
    const int middle = shoot({cos * scale, sin * scale}, across_);
    rays_[low].next = middle;
    rays_[middle].next = high;
    open_.push_back(low);
    open_.push_back(middle);
  }
}

bool Spoke::needs_halving(const Ray& low, const Ray& high) const {
  const double angle = sine_between(low.elevation, high.elevation);
  // Between a ray that is turned back and one that escapes, some may reach the ground.
  if (low.crossing_count + high.crossing_count == 0) {
    return low.fell != high.fell && high.elevation.sin > 0 && angle > 4 * finest_later_angle;
  }
  // A source close to the plane sends everything that goes far at a tiny angle.
  const double finest = std::clamp(0.02 * std::abs(low.elevation.sin), rays::least_angle, finest_angle);
  const bool leaves_plane = (high.elevation.sin > 0) == (aim_.origin.position.z > sky_->plane_m());
  for (int index = 0; index < std::max(low.crossing_count, high.crossing_count); ++index) {
    if (angle <= (index < 2 ? finest : finest_later_angle)) return false;
    const Crossing& a = crossing(index < low.crossing_count ? low : high, index);
    const Crossing& b = crossing(index < high.crossing_count ? high : low, index);
    const bool may_fold = (index >= 2 || leaves_plane) && std::abs(low.elevation.sin) < 0.7;
    if (is_too_wide(aim_, a, b, may_fold ? angle : 0)) return true;
  }
  return false;
}

}  // namespace glinda::flyover
