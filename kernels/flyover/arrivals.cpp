#include "kernels/flyover/arrivals.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace glinda::flyover {
namespace {

/// Rays give no bound at a caustic, but diffraction does: 10 dB above spherical spreading.
constexpr double strongest_focus = 10;

/// A tube narrower than this part of its length would show the integrator's error, so it joins the next.
constexpr double narrowest_tube = 3e-3;

/// The time at which the ray's wavefront is on the bearing itself.
double time_on_bearing(const Crossing& at) {
  return at.time_s + at.across_m * (0.5 * at.across_m / at.spread - at.p_across);
}

/// Two neighbouring rays at one of their crossings. Each formula is exact in still, uniform air, however
/// wide the tube, so its error grows only with the refraction across the tube.
class Tube {
 public:
  Tube(const Spoke& spoke, int low, int high, int crossing)
      : low_ray_(low),
        high_ray_(high),
        crossing_(crossing),
        low_(spoke.rays()[low]),
        high_(spoke.rays()[high]),
        a_(spoke.crossing(low_, crossing)),
        b_(spoke.crossing(high_, crossing)),
        a_time_(time_on_bearing(a_)),
        b_time_(time_on_bearing(b_)) {
    const Sky::Origin& origin = spoke.aim().origin;
    const double depth = a_time_ * a_.q / a_.n + b_time_ * b_.q / b_.n;
    const double vertical = 2 * sine_between(low_.elevation, high_.elevation) * a_time_ * b_time_ /
                            (std::abs(b_.along_m - a_.along_m) * depth);
    const double sideways = (a_time_ + b_time_) / (a_.spread * a_.n + b_.spread * b_.n);
    // Blokhintzev's invariant, in the ratio of the frequency in the air to that on the ground.
    const double at_source = (low_.n + high_.n) / (2 * origin.air.slowness);
    const double at_plane = (a_.n + b_.n) / (2 * origin.plane_air.slowness);
    gain_time2_ = std::min(vertical * sideways * origin.density_ratio * at_plane * at_plane /
                               (at_source * at_source * at_source),
                           strongest_focus * a_.n * a_.n);
  }

  Arrival at(double distance_m) const {
    const double width = b_.along_m - a_.along_m;
    const double w = std::clamp((distance_m - a_.along_m) / width, 0.0, 1.0);
    const double v = 1 - w;
    // A cubic in the squared time, whose slopes the rays give.
    const double time2 = v * v * a_time_ * ((1 + 2 * w) * a_time_ + 2 * w * width * a_.p_along) +
                         w * w * b_time_ * ((1 + 2 * v) * b_time_ - 2 * v * width * b_.p_along);
    const double beyond = distance_m - a_.along_m - w * width;
    const double time = std::sqrt(std::max(time2, 1e-12)) + beyond * (v * a_.p_along + w * b_.p_along);
    const double a_share = v * a_time_ / time;
    const double b_share = w * b_time_ / time;
    const double a_mean = v / a_.time_s;
    const double b_mean = w / b_.time_s;
    const double height = a_mean * a_.height_sum + b_mean * b_.height_sum;
    const double height2 = a_mean * a_.height2_sum + b_mean * b_.height2_sum;
    return {.time_s = time,
            .gain = gain_time2_ / (time * time),
            .mean_height_m = height,
            .height_deviation_m = std::sqrt(std::max(height2 - height * height, 0.0)),
            .sin_grazing = a_share * a_.ground_q / a_.n + b_share * b_.ground_q / b_.n,
            .slowness = {a_share * low_.slowness.x + b_share * high_.slowness.x, low_.slowness.y,
                         a_share * low_.slowness.z + b_share * high_.slowness.z},
            .reflections = a_.reflections,
            .low_ray = low_ray_,
            .high_ray = high_ray_,
            .crossing = crossing_};
  }

 private:
  int low_ray_;
  int high_ray_;
  int crossing_;
  const Spoke::Ray& low_;
  const Spoke::Ray& high_;
  const Crossing& a_;
  const Crossing& b_;
  double a_time_;
  double b_time_;
  double gain_time2_ = 0;
};

/// How far the tube that ends at `ray` reaches. If the ray is the last to touch the plane, it crosses twice
/// in quick succession, and the tubes of the two crossings share the gap between them.
double tube_end(const Spoke& spoke, const Spoke::Ray& ray, int index, int outer_ray) {
  const Crossing& own = spoke.crossing(ray, index);
  const int first = index & ~1;
  if (outer_ray < 0 || spoke.rays()[outer_ray].crossing_count > first || ray.crossing_count < first + 2)
    return own.along_m;
  const Crossing& twin = spoke.crossing(ray, index ^ 1);
  const bool touches = twin.reflections == own.reflections && own.q < 0.01 * own.n &&
                       std::abs(twin.along_m - own.along_m) < 0.1 * own.along_m;
  return touches ? (own.along_m + twin.along_m) / 2 : own.along_m;
}

/// The arrivals of every ray's crossing number `index`. Returns false if no ray has so many.
bool add_arrivals(const Spoke& spoke, int index, std::span<const double> distances_m,
                  std::span<std::vector<Arrival>> arrivals) {
  const std::vector<Spoke::Ray>& rays = spoke.rays();
  bool any = false;
  for (int before = -1, low = 0, high = 0; (high = rays[low].next) >= 0; before = low, low = high) {
    if (rays[low].crossing_count <= index) continue;
    any = true;
    const Crossing& first = spoke.crossing(rays[low], index);
    const auto is_alike = [&](int ray) {
      return ray >= 0 && rays[ray].crossing_count > index &&
             spoke.crossing(rays[ray], index).reflections == first.reflections;
    };
    if (!is_alike(high)) continue;
    while (std::abs(spoke.crossing(rays[high], index).along_m - first.along_m) * first.n <
               narrowest_tube * first.time_s &&
           is_alike(rays[high].next))
      high = rays[high].next;
    const double low_end = tube_end(spoke, rays[low], index, before);
    const double high_end = tube_end(spoke, rays[high], index, rays[high].next);
    const double far = std::max(low_end, high_end);
    auto distance = std::ranges::lower_bound(distances_m, std::min(low_end, high_end));
    if (distance == distances_m.end() || *distance >= far) continue;
    const Tube tube(spoke, low, high, index);
    for (; distance != distances_m.end() && *distance < far; ++distance) {
      arrivals[distance - distances_m.begin()].push_back(tube.at(*distance));
    }
  }
  return any;
}

}  // namespace

void find_arrivals(const Spoke& spoke, std::span<const double> distances_m,
                   std::span<std::vector<Arrival>> arrivals) {
  for (std::vector<Arrival>& list : arrivals) list.clear();
  for (int index = 0; add_arrivals(spoke, index, distances_m, arrivals);) ++index;
}

std::optional<ShadowEdge> find_shadow_edge(const Spoke& spoke) {
  const std::vector<Spoke::Ray>& rays = spoke.rays();
  const int index = spoke.aim().origin.position.z > spoke.sky().plane_m() ? 1 : 0;
  const auto reflects = [&](const Spoke::Ray& ray) {
    return ray.crossing_count > index && spoke.crossing(ray, index).reflections == 1;
  };
  double reflected_m = 0;
  Vector last;
  for (int ray = 0; ray >= 0 && reflects(rays[ray]); ray = rays[ray].next) {
    reflected_m = std::max(reflected_m, spoke.crossing(rays[ray], index).along_m);
    last = rays[ray].slowness;
  }
  double direct_m = 0;
  for (const Spoke::Ray& ray : rays) {
    for (int early = 0; early < std::min(ray.crossing_count, 2); ++early) {
      const Crossing& at = spoke.crossing(ray, early);
      if (at.reflections == 0) direct_m = std::max(direct_m, at.along_m);
    }
  }
  // Just inside, since a tube does not include its far end.
  const double distance_m = std::min(reflected_m, direct_m) * (1 - 1e-9);
  if (distance_m >= spoke.aim().far_m) return std::nullopt;
  return ShadowEdge{std::atan2(last.z, std::hypot(last.x, last.y)) * 180 / std::numbers::pi, distance_m};
}

}  // namespace glinda::flyover
