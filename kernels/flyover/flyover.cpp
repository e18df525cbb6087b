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
/// Batches of receivers' spokes that each process traces before they are brought together.
constexpr std::size_t batches_in_round = 4;
/// Source positions added to the grid in one pass over it, for each process and at most.
constexpr std::size_t lattices_in_pass = 32;
constexpr std::size_t most_lattices_in_pass = 256;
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

/// Calls `batch(first, count)` for the items [begin, end).
void in_batches(std::size_t begin, std::size_t end, std::size_t most,
                const std::function<void(std::size_t, std::size_t)>& batch) {
  for (; begin < end; begin += most) batch(begin, std::min(most, end - begin));
}

class Simulation {
 public:
  Simulation(const Job& job, Crew& crew, const std::function<void(double)>& progress)
      : job_(job), crew_(crew), progress_(progress), hearing_(job), engine_(job.baseline) {}

  Result run() {
    std::map<double, std::vector<std::size_t>> by_height;
    for (std::size_t i = 0; i < job_.receivers.size(); ++i)
      by_height[job_.receivers[i].position.z].push_back(i);
    if (crew_.is_first())
      result_.histories.assign(job_.receivers.size(), std::vector<Heard>(job_.emissions.size()));
    for (const auto& group : by_height) hear_at(group.second);
    for (std::vector<Heard>& history : result_.histories) result_.exposures.push_back(weigh_in_time(history));
    if (job_.grid) cover(*job_.grid);
    result_.devices = engine_.devices();
    crew_.conclude(result_);
    return std::move(result_);
  }

 private:
  /// The rings of one bearing of one lattice.
  struct Part {
    std::size_t source;
    int bearing;
    RingSpan rings;
  };

  std::span<Spoke> trace(const Sky& sky, std::size_t count, const std::function<Aim(std::size_t)>& aim_of) {
    spokes_.resize(std::max(spokes_.size(), count));
    const std::span spokes(spokes_.data(), count);
    engine_.for_each("flyover: aim", count, [&](std::size_t i) { spokes[i].begin(sky, aim_of(i)); });
    engine_.trace(spokes);
    return spokes;
  }

  void count_rays(std::span<const Spoke> spokes) {
    for (const Spoke& spoke : spokes) result_.rays += spoke.traced();
  }

  void count_done(std::size_t spokes) {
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
    in_batches(0, pairs, spokes_in_batch * batches_in_round * crew_.size(),
               [&](std::size_t first, std::size_t count) {
                 std::vector<Heard> own;
                 crew_.divide(Crew::Task::receivers, count, [&](std::size_t begin, std::size_t end) {
                   own.resize(end - begin);
                   in_batches(0, own.size(), spokes_in_batch, [&](std::size_t done, std::size_t size) {
                     hear_pairs(sky, targets, first + begin + done, std::span(own).subspan(done, size));
                   });
                 });
                 std::size_t pair = first;
                 for (Heard& heard : crew_.to_first(std::move(own))) {
                   result_.histories[receivers[pair % receivers.size()]][pair / receivers.size()] =
                       std::move(heard);
                   ++pair;
                 }
                 count_done(count);
               });
  }

  /// Pairs of a source position and a target are counted target first, from `first` on.
  void hear_pairs(const Sky& sky, std::span<const Vector> targets, std::size_t first,
                  std::span<Heard> heard) {
    const auto emission_of = [&](std::size_t i) -> const Emission& {
      return job_.emissions[(first + i) / targets.size()];
    };
    const std::span<Spoke> spokes = trace(sky, heard.size(), [&](std::size_t i) {
      const Vector source = emission_of(i).position;
      const Vector target = targets[(first + i) % targets.size()];
      const double distance = std::hypot(target.x - source.x, target.y - source.y);
      return Aim{
          sky.origin_at(source), bearing_between(source, target), distance, distance, receiver_tube_width,
          job_.reflections};
    });
    engine_.for_each("flyover: hear", spokes.size(), [&](std::size_t i) {
      hearing_.hear(spokes[i], emission_of(i), {&spokes[i].aim().far_m, 1}, heard.subspan(i, 1));
    });
    if (job_.list_eigenrays) {
      const std::vector<Homing> homings = home(spokes);
      for (std::size_t i = 0; i < spokes.size(); ++i) heard[i].eigenrays = homings[i].eigenrays();
    }
    count_rays(spokes);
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
    const std::span<Exposure> points = engine_.start_footprint(grid);
    const std::size_t in_pass = std::min(lattices_in_pass * crew_.size(), most_lattices_in_pass);
    in_batches(0, job_.emissions.size(), in_pass, [&](std::size_t first, std::size_t count) {
      make_lattices(sky, grid, std::span(job_.emissions).subspan(first, count));
      crew_.divide(points, [&](std::size_t begin, std::size_t end) {
        engine_.add_to_footprint(grid, job_.bearings, lattices_, nodes_, begin, end);
      });
      count_done(count * job_.bearings);
    });
    result_.footprint.assign(points.begin(), points.end());
  }

  /// No part of a lattice depends on another, so they may be filled anywhere, in any order. They are divided
  /// by bearing, because a bearing costs about the same from one pass to the next.
  void make_lattices(const Sky& sky, const Grid& grid, std::span<const Emission> emissions) {
    std::vector<Sky::Origin> origins;
    lattices_.clear();
    std::int64_t nodes = 0;
    for (const Emission& emission : emissions) {
      origins.push_back(sky.origin_at(emission.position));
      nodes += (job_.bearings + 2) * lattices_.emplace_back(lattice_around(emission, grid, nodes)).rings;
    }
    nodes_.assign(nodes, {});
    std::vector<Part> parts;
    for (int bearing = 0; bearing < job_.bearings; ++bearing) {
      for (std::size_t source = 0; source < emissions.size(); ++source) {
        const RingSpan rings = rings_needed(lattices_[source], grid, bearing, job_.bearings);
        if (rings.count > 0) parts.push_back({source, bearing, rings});
      }
    }
    std::span<const Part> own;
    crew_.divide(Crew::Task::lattices, parts.size(), [&](std::size_t begin, std::size_t end) {
      own = std::span(parts).subspan(begin, end - begin);
      in_batches(0, own.size(), spokes_in_batch, [&](std::size_t first, std::size_t count) {
        fill_parts(sky, emissions, origins, own.subspan(first, count));
      });
    });
    if (crew_.size() > 1) exchange(own, parts);
    for (const Lattice& lattice : lattices_) {
      LatticeNode* first = nodes_.data() + lattice.first_node;
      std::copy_n(first, 2 * lattice.rings, first + job_.bearings * lattice.rings);
    }
  }

  std::span<LatticeNode> nodes_of(const Part& part) {
    const Lattice& lattice = lattices_[part.source];
    return std::span(nodes_).subspan(lattice.first_node + part.bearing * lattice.rings + part.rings.first,
                                     part.rings.count);
  }

  void exchange(std::span<const Part> own, std::span<const Part> all) {
    std::vector<LatticeNode> filled;
    for (const Part& part : own) std::ranges::copy(nodes_of(part), std::back_inserter(filled));
    filled = crew_.to_all(std::move(filled));
    auto next = filled.begin();
    for (const Part& part : all)
      next = std::ranges::copy_n(next, part.rings.count, nodes_of(part).begin()).in;
  }

  void fill_parts(const Sky& sky, std::span<const Emission> emissions, std::span<const Sky::Origin> origins,
                  std::span<const Part> parts) {
    const std::span<Spoke> spokes = trace(sky, parts.size(), [&](std::size_t i) {
      const auto [source, bearing, rings] = parts[i];
      return Aim{origins[source],
                 bearing_of(bearing, job_.bearings),
                 ring_radius(lattices_[source], rings.first),
                 ring_radius(lattices_[source], rings.first + rings.count - 1),
                 grid_tube_width,
                 job_.reflections};
    });
    engine_.for_each("flyover: rings", parts.size(), [&](std::size_t i) {
      const auto [source, bearing, rings] = parts[i];
      const Lattice& lattice = lattices_[source];
      thread_local std::vector<double> radii;
      thread_local std::vector<Heard> heard;
      radii.resize(rings.count);
      heard.resize(std::max(heard.size(), radii.size()));
      for (std::int64_t ring = 0; ring < rings.count; ++ring)
        radii[ring] = ring_radius(lattice, rings.first + ring);
      hearing_.hear(spokes[i], emissions[source], radii, heard);
      const std::span<LatticeNode> nodes = nodes_of(parts[i]);
      for (std::int64_t ring = 0; ring < rings.count; ++ring) {
        const double distance2 = radii[ring] * radii[ring] + lattice.height2;
        nodes[ring] = {heard[ring].a_weighted * distance2,
                       (heard[ring].time_s - lattice.time_s) / std::sqrt(distance2)};
      }
    });
    count_rays(spokes);
  }

  const Job& job_;
  Crew& crew_;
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
  Crew alone;
  return simulate(job, alone, progress);
}

Result simulate(const Job& job, Crew& crew, const std::function<void(double)>& progress) {
  return Simulation(job, crew, progress).run();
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
