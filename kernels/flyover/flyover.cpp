#include "kernels/flyover/flyover.hpp"

#include <algorithm>
#include <map>
#include <numbers>

#include "kernels/flyover/engine.hpp"
#include "kernels/flyover/hearing.hpp"
#include "kernels/flyover/homing.hpp"

namespace glinda::flyover {
namespace {

/// Spokes traced together: enough to fill the lanes while edges are refined, few enough to stay in the cache.
/// No result depends on it.
constexpr std::size_t spokes_in_batch = 288;
/// Source positions added to the grid in one pass over it.
constexpr std::size_t lattices_in_pass = 32;
constexpr double receiver_tube_width = 0.02;
constexpr double grid_tube_width = 0.12;

Direction bearing_between(Vector from, Vector to) {
  const double distance = std::hypot(to.x - from.x, to.y - from.y);
  return distance > 0 ? Direction{(to.x - from.x) / distance, (to.y - from.y) / distance} : Direction{};
}

/// The sky as high as a ray can go and still return to one of `targets`, which share their height.
Sky sky_over(const Job& job, const std::vector<Vector>& targets) {
  double ceiling_m = 0;
  for (const Emission& emission : job.emissions) {
    for (const Vector& target : targets) {
      const double distance = std::hypot(target.x - emission.position.x, target.y - emission.position.y);
      ceiling_m = std::max(ceiling_m, std::max(emission.position.z, target.z) + 0.7 * distance + 100);
    }
  }
  for (const Site& site : job.sites) ceiling_m = std::min(ceiling_m, site.weather.back().height_m);
  return {job.sites, targets.front().z, ceiling_m};
}

class Simulation {
 public:
  Simulation(const Job& job, const std::function<void(double)>& progress)
      : job_(job), progress_(progress), hearing_(job), engine_(job.baseline) {}

  Result run() {
    std::map<double, std::vector<std::size_t>> by_height;
    for (std::size_t i = 0; i < job_.receivers.size(); ++i)
      by_height[job_.receivers[i].position.z].push_back(i);
    result_.histories.assign(job_.receivers.size(), std::vector<Heard>(job_.emissions.size()));
    for (const auto& group : by_height) hear_at(group.second);
    for (std::vector<Heard>& history : result_.histories) result_.exposures.push_back(weigh_in_time(history));
    if (job_.grid) cover(*job_.grid);
    result_.devices = engine_.devices();
    return std::move(result_);
  }

 private:
  std::span<Spoke> trace(const Sky& sky, std::size_t count, const std::function<Aim(std::size_t)>& aim_of) {
    spokes_.resize(std::max(spokes_.size(), count));
    const std::span spokes(spokes_.data(), count);
    engine_.for_each("flyover: aim", count, [&](std::size_t i) { spokes[i].begin(sky, aim_of(i)); });
    engine_.trace(spokes);
    return spokes;
  }

  void count_done(std::span<const Spoke> traced, std::size_t spokes) {
    for (const Spoke& spoke : traced) result_.rays += spoke.traced();
    done_ += spokes;
    const std::size_t all = job_.emissions.size() * (job_.receivers.size() + (job_.grid ? job_.bearings : 0));
    if (progress_) progress_(static_cast<double>(done_) / static_cast<double>(all));
  }

  /// One spoke from each source position to each of these receivers, which share their height.
  void hear_at(const std::vector<std::size_t>& receivers) {
    std::vector<Vector> targets(receivers.size());
    std::ranges::transform(receivers, targets.begin(),
                           [&](std::size_t i) { return job_.receivers[i].position; });
    const Sky sky = sky_over(job_, targets);
    engine_.load(sky);
    const std::size_t pairs = job_.emissions.size() * receivers.size();
    for (std::size_t first = 0; first < pairs; first += spokes_in_batch) {
      const auto emission_of = [&](std::size_t i) { return (first + i) / receivers.size(); };
      const auto heard_of = [&](std::size_t i) -> Heard& {
        return result_.histories[receivers[(first + i) % receivers.size()]][emission_of(i)];
      };
      const std::span<Spoke> spokes =
          trace(sky, std::min(spokes_in_batch, pairs - first), [&](std::size_t i) {
            const Vector source = job_.emissions[emission_of(i)].position;
            const Vector target = targets[(first + i) % receivers.size()];
            const double distance = std::hypot(target.x - source.x, target.y - source.y);
            return Aim{sky.origin_at(source),
                       bearing_between(source, target),
                       distance,
                       distance,
                       receiver_tube_width,
                       job_.reflections};
          });
      engine_.for_each("flyover: hear", spokes.size(), [&](std::size_t i) {
        hearing_.hear(spokes[i], job_.emissions[emission_of(i)], {&spokes[i].aim().far_m, 1},
                      {&heard_of(i), 1});
      });
      if (job_.list_eigenrays) {
        const std::vector<Homing> homings = home(spokes);
        for (std::size_t i = 0; i < spokes.size(); ++i) heard_of(i).eigenrays = homings[i].eigenrays();
      }
      count_done(spokes, spokes.size());
    }
  }

  std::vector<Homing> home(std::span<Spoke> spokes) {
    std::vector<Homing> homings(spokes.size());
    engine_.for_each("flyover: home", spokes.size(), [&](std::size_t i) { homings[i].begin(spokes[i]); });
    for (int round = 1; round <= Homing::rounds; ++round) {
      engine_.trace(spokes);
      engine_.for_each("flyover: home", spokes.size(),
                       [&](std::size_t i) { homings[i].correct(spokes[i], round < Homing::rounds); });
    }
    return homings;
  }

  void cover(const Grid& grid) {
    std::vector<Vector> corners;
    for (const double x : {grid.x.from_m, grid.x.to_m}) {
      for (const double y : {grid.y.from_m, grid.y.to_m}) corners.push_back({x, y, grid.height_m});
    }
    const Sky sky = sky_over(job_, corners);
    engine_.load(sky);
    const std::size_t in_batch = std::max<std::size_t>(spokes_in_batch / job_.bearings, 1);
    for (std::span<const Emission> rest = job_.emissions; !rest.empty();) {
      const std::span<const Emission> batch = rest.first(std::min(in_batch, rest.size()));
      add_lattices(sky, grid, batch);
      rest = rest.subspan(batch.size());
      if (lattices_.size() < lattices_in_pass && !rest.empty()) continue;
      engine_.add_to_footprint(grid, job_.bearings, lattices_, nodes_);
      lattices_.clear();
      nodes_.clear();
    }
    result_.footprint = engine_.footprint();
  }

  /// Each source position's lattice depends on no other, so they may be filled anywhere, in any order.
  void add_lattices(const Sky& sky, const Grid& grid, std::span<const Emission> emissions) {
    struct Part {
      std::size_t source;
      int bearing;
      RingSpan rings;
    };
    std::vector<Part> parts;
    std::vector<Sky::Origin> origins;
    const std::size_t first = lattices_.size();
    for (std::size_t source = 0; source < emissions.size(); ++source) {
      origins.push_back(sky.origin_at(emissions[source].position));
      const Lattice& lattice =
          lattices_.emplace_back(lattice_around(emissions[source], grid, std::ssize(nodes_)));
      nodes_.resize(nodes_.size() + (job_.bearings + 2) * lattice.rings);
      for (int bearing = 0; bearing < job_.bearings; ++bearing) {
        const RingSpan rings = rings_needed(lattice, grid, bearing, job_.bearings);
        if (rings.count > 0) parts.push_back({source, bearing, rings});
      }
    }
    const std::span<Spoke> spokes = trace(sky, parts.size(), [&](std::size_t i) {
      const auto [source, bearing, rings] = parts[i];
      return Aim{origins[source],
                 bearing_of(bearing, job_.bearings),
                 ring_radius(lattices_[first + source], rings.first),
                 ring_radius(lattices_[first + source], rings.first + rings.count - 1),
                 grid_tube_width,
                 job_.reflections};
    });
    engine_.for_each("flyover: rings", parts.size(), [&](std::size_t i) {
      const auto [source, bearing, rings] = parts[i];
      const Lattice& lattice = lattices_[first + source];
      thread_local std::vector<double> radii;
      thread_local std::vector<Heard> heard;
      radii.resize(rings.count);
      heard.resize(std::max(heard.size(), radii.size()));
      for (std::int64_t ring = 0; ring < rings.count; ++ring)
        radii[ring] = ring_radius(lattice, rings.first + ring);
      hearing_.hear(spokes[i], emissions[source], radii, heard);
      LatticeNode* nodes = &nodes_[lattice.first_node + bearing * lattice.rings + rings.first];
      for (std::int64_t ring = 0; ring < rings.count; ++ring) {
        const double distance2 = radii[ring] * radii[ring] + lattice.height2;
        nodes[ring] = {heard[ring].a_weighted * distance2,
                       (heard[ring].time_s - lattice.time_s) / std::sqrt(distance2)};
      }
      if (bearing < 2) std::copy_n(nodes, rings.count, nodes + job_.bearings * lattice.rings);
    });
    count_done(spokes, emissions.size() * job_.bearings);
  }

  const Job& job_;
  const std::function<void(double)>& progress_;
  Hearing hearing_;
  Engine engine_;
  std::vector<Spoke> spokes_;
  std::vector<Lattice> lattices_;
  std::vector<LatticeNode> nodes_;
  std::size_t done_ = 0;
  Result result_;
};

}  // namespace

Result simulate(const Job& job, const std::function<void(double)>& progress) {
  return Simulation(job, progress).run();
}

std::vector<std::vector<rays::PathPoint>> fan_paths(const Job& job, Vector source, Vector target,
                                                    double reach_m) {
  const Sky sky = sky_over(job, {{source.x + reach_m, source.y, target.z}});
  Engine engine(job.baseline);
  engine.load(sky);
  const Sky::Origin origin = sky.origin_at(source);
  const Direction bearing = bearing_between(source, target);
  const double time_limit = Spoke::time_limit(reach_m, source.z, origin.air.slowness);
  std::vector<std::vector<rays::PathPoint>> paths;
  constexpr int half = 17;
  for (const double sense : {1, -1}) {
    for (int i = -half; i < half * 2 / 3; ++i) {
      const double angle = std::numbers::pi / 2 * std::pow((i + 0.5) / half, 3) * 0.8 + 0.012 * (i + 0.5);
      Flight flight = sky.launch(origin, bearing, {sense * std::cos(angle), std::sin(angle)}, 0, time_limit);
      std::vector<Vector> points{origin.position};
      do {
        engine.follow(flight, points);
      } while (sky.resume(flight) != Sky::Event::lost && flight.leg.time < time_limit &&
               flight.leg.reflections <= job.reflections);
      std::vector<rays::PathPoint>& path = paths.emplace_back();
      for (const Vector& point : points) {
        path.push_back({(point.x - source.x) * bearing.cos + (point.y - source.y) * bearing.sin, point.z});
      }
    }
  }
  return paths;
}

}  // namespace glinda::flyover
