#include "apps/acoustic/fan_picture.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "apps/acoustic/plot.hpp"

namespace glinda::acoustic {
namespace {

double log_steps(const rays::Ray& ray) { return std::log10(std::max(ray.steps, 1U)); }

/// At most `count` of the values, evenly spread, with the first and the last.
std::vector<std::size_t> thinned(const std::vector<std::size_t>& values, std::size_t count) {
  if (values.size() <= count) return values;
  std::vector<std::size_t> some(count);
  for (std::size_t i = 0; i < count; ++i) some[i] = values[i * (values.size() - 1) / (count - 1)];
  return some;
}

/// Far enough to show nearly all ground hits and a few cycles of a duct, and high enough for every turn.
rays::PathPoint view_of(std::span<const rays::Ray> rays, const rays::Fan& fan, double top_m) {
  double highest = fan.source_height_m;
  std::vector<double> ranges;
  bool ducted = false;
  for (const rays::Ray& ray : rays) {
    highest = std::max(highest, ray.turn_height_m);
    ducted = ducted || ray.fate == rays::Fate::max_range;
    if (ray.fate == rays::Fate::ground) ranges.push_back(ray.range_m);
  }
  std::ranges::sort(ranges);
  const double height = highest > 0 ? std::min(1.6 * highest, top_m) : top_m;
  const double hits = ranges.empty() ? 0 : 1.2 * ranges[ranges.size() * 19 / 20];
  return {std::min(std::max(hits, (ducted ? 20 : 5) * height), fan.max_range_m), height};
}

}  // namespace

std::string fan_picture(const rays::Tracer& tracer, const rays::Fan& fan, double top_m) {
  const std::span<const rays::Ray> rays = tracer.rays();
  std::vector<std::size_t> by_angle(rays.size());
  std::iota(by_angle.begin(), by_angle.end(), 0);
  std::ranges::sort(by_angle, {}, [&](std::size_t ray) { return fan.launch_deg[ray]; });
  const double most_log_steps =
      std::max(1.0, log_steps(*std::ranges::max_element(rays, {}, &rays::Ray::steps)));
  const rays::PathPoint view = view_of(rays, fan, top_m);

  Plot plot(900, 640);
  plot.panel(0.38, 1, "Rays, coloured by their cost", {"range (km)", 0, view.range_m / 1000},
             {"height (m)", 0, view.height_m});
  for (const std::size_t ray : thinned(by_angle, 91)) {
    std::vector<double> x;
    std::vector<double> y;
    for (const rays::PathPoint& point : tracer.path(ray, view.range_m)) {
      // Points closer than a few pixels would only make the file larger.
      const std::size_t kept = x.size();
      if (kept > 1 && std::abs(x[kept - 1] - x[kept - 2]) < view.range_m / 2e5 &&
          std::abs(y[kept - 1] - y[kept - 2]) < view.height_m / 10) {
        x.pop_back();
        y.pop_back();
      }
      x.push_back(point.range_m / 1000);
      y.push_back(point.height_m);
    }
    plot.line(x, y, log_steps(rays[ray]) / most_log_steps);
  }

  plot.panel(0, 0.4, "Cost of each ray",
             {"launch angle (degrees)", fan.launch_deg[by_angle.front()], fan.launch_deg[by_angle.back()]},
             {"steps", 0, std::ceil(most_log_steps + 0.1), true});
  for (const std::size_t ray : thinned(by_angle, 300)) {
    plot.line(std::vector(2, fan.launch_deg[ray]), std::vector{0.0, log_steps(rays[ray])},
              log_steps(rays[ray]) / most_log_steps);
  }
  return plot.finish();
}

}  // namespace glinda::acoustic
