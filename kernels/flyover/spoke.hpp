#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "kernels/flyover/sky.hpp"

namespace glinda::flyover {

inline constexpr int most_reflections = 15;

/// What a spoke is wanted for.
struct Aim {
  Sky::Origin origin;
  Direction bearing;
  /// The receivers lie between these distances along the bearing.
  double near_m = 0;
  double far_m = 0;
  /// The widest that a ray tube may be among them, as a fraction of its length.
  double tube_width = 0;
  int reflections = 0;
};

/// Where a ray passed through the plane of the receivers, along the bearing and to its left.
struct Crossing {
  double along_m, across_m, time_s;
  /// As in rays::SolidRayState.
  double spread, height_sum, height2_sum;
  double p_along, p_across, q, n, ground_q;
  int reflections;
};

/// The fan of rays from one source position along one bearing. It leans into the crosswind, so that its rays
/// come down on that bearing. It starts coarse, and halves every tube that is too wide or holds an edge.
/// Its owner traces waiting() and hands the flights to receive(), until none is waiting.
class Spoke {
 public:
  struct Ray {
    Direction elevation;
    /// At launch: along the bearing, to its left, and up.
    Vector slowness;
    double n;
    /// The next higher ray of the fan, or -1.
    int next = -1;
    /// It ended on its way down, or trapped.
    bool fell = false;
    int crossing_count = 0;
    std::array<std::uint16_t, 2 * most_reflections + 2> crossings;
  };

  /// No ray is followed for longer.
  static double time_limit(double far_m, double heights_m, double slowness) {
    return (1.7 * far_m + 2.5 * heights_m + 10) * slowness;
  }

  void begin(const Sky& sky, const Aim& aim);
  std::span<const Flight> waiting() const { return waiting_; }
  void receive(std::span<Flight> flights);

  /// Adds a ray that is no part of the fan, and returns its number.
  int shoot(Direction elevation, double across);

  /// Without the rays that were given up at launch.
  std::int64_t traced() const { return traced_; }
  const Sky& sky() const { return *sky_; }
  const Aim& aim() const { return aim_; }
  /// The fan starts at ray 0.
  const std::vector<Ray>& rays() const { return rays_; }
  const Crossing& crossing(const Ray& ray, int index) const { return crossings_[ray.crossings[index]]; }

 private:
  bool is_hopeless(const Flight& flight);
  bool record(const Flight& flight);
  bool add(Ray& ray, const Crossing& crossing);
  void repeat_cycle(Ray& ray);
  void refine();
  void halve_open_tubes();
  bool needs_halving(const Ray& low, const Ray& high) const;

  const Sky* sky_ = nullptr;
  Aim aim_{};
  double time_limit_ = 0;
  double across_ = 0;
  std::int64_t traced_ = 0;
  std::vector<Ray> rays_;
  std::vector<Crossing> crossings_;
  std::vector<Flight> waiting_;
  /// The lower rays of the tubes that have not been judged yet.
  std::vector<int> open_;
  std::vector<int> judged_;
};

/// The sine of the angle from one direction to another.
inline double sine_between(Direction from, Direction to) { return from.cos * to.sin - from.sin * to.cos; }

}  // namespace glinda::flyover
