#include "kernels/rays/medium.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <stdexcept>

namespace glinda::rays {
namespace {

/// A ray takes 1 / c and u / c to be linear within a layer, which errs by about this fraction.
constexpr double max_change_in_layer = 2e-4;

double wind_speed(const Level& level) { return std::hypot(level.wind_m_s, level.crosswind_m_s); }

void check(const Atmosphere& atmosphere) {
  if (atmosphere.size() < 2) throw std::invalid_argument("an atmosphere needs at least two levels");
  if (atmosphere.front().height_m != 0) throw std::invalid_argument("an atmosphere must start at height 0");
  for (std::size_t i = 0; i < atmosphere.size(); ++i) {
    const double height = atmosphere[i].height_m;
    const double speed = atmosphere[i].sound_speed_m_s;
    const double wind = wind_speed(atmosphere[i]);
    if (!std::isfinite(height) || (i > 0 && height <= atmosphere[i - 1].height_m)) {
      throw std::invalid_argument(fmt::format("heights must rise, but {} m does not", height));
    }
    if (!std::isfinite(speed) || !(wind < speed)) {
      throw std::invalid_argument(fmt::format(
          "at {} m the sound speed ({} m/s) must be above the wind speed ({} m/s)", height, speed, wind));
    }
  }
}

/// How many layers the span between two levels is cut into.
double layers_between(const Level& low, const Level& high) {
  const double change = (std::abs(high.sound_speed_m_s - low.sound_speed_m_s) +
                         std::hypot(high.wind_m_s - low.wind_m_s, high.crosswind_m_s - low.crosswind_m_s)) /
                        std::min(low.sound_speed_m_s, high.sound_speed_m_s);
  // A turning height errs by the layer's thickness times the change across it.
  const double for_heights =
      std::sqrt((high.height_m - low.height_m) * change / (Medium::height_tolerance_m / 4));
  return std::ceil(std::max({1.0, change / max_change_in_layer, for_heights}));
}

}  // namespace

Medium::Medium(const Atmosphere& atmosphere) {
  check(atmosphere);
  double max_horizontal_slowness = 0;
  for (const Level& level : atmosphere) {
    max_horizontal_slowness =
        std::max(max_horizontal_slowness, 1 / (level.sound_speed_m_s - wind_speed(level)));
  }
  for (std::size_t i = 1; i < atmosphere.size(); ++i) {
    const Level& low = atmosphere[i - 1];
    const Level& high = atmosphere[i];
    const double layers = layers_between(low, high);
    if (layers > static_cast<double>(max_layers - top_node_)) {
      throw std::invalid_argument(
          fmt::format("the atmosphere varies too much: it needs over {} layers", max_layers));
    }
    for (int layer = 0; layer < layers; ++layer, ++top_node_) {
      const double part = layer / layers;
      add_node({std::lerp(low.height_m, high.height_m, part),
                std::lerp(low.sound_speed_m_s, high.sound_speed_m_s, part),
                std::lerp(low.wind_m_s, high.wind_m_s, part),
                std::lerp(low.crosswind_m_s, high.crosswind_m_s, part)});
    }
  }
  // The top node is repeated to fill the tree.
  const auto layers = static_cast<std::int64_t>(std::bit_ceil(static_cast<std::uint64_t>(top_node_)));
  for (std::int64_t index = top_node_; index <= layers; ++index) add_node(atmosphere.back());

  slabs_.resize(2 * layers * row_length);
  for (std::int64_t width = 2; width <= layers; width *= 2) {
    for (std::int64_t low = 0; low < top_node_; low += width) {
      describe_slab(low, low + width, max_horizontal_slowness);
    }
  }
}

void Medium::add_node(const Level& level) {
  nodes_.insert(nodes_.end(),
                {level.height_m, 1 / level.sound_speed_m_s, level.wind_m_s / level.sound_speed_m_s,
                 level.crosswind_m_s / level.sound_speed_m_s});
}

void Medium::describe_slab(std::int64_t low, std::int64_t high, double max_horizontal_slowness) {
  const auto part = [&](std::int64_t index) {
    return (node(index, height) - node(low, height)) / (node(high, height) - node(low, height));
  };
  const auto off_chord = [&](std::int64_t index, NodeColumn column) {
    return node(index, column) - node(low, column) - (node(high, column) - node(low, column)) * part(index);
  };
  // The parabola, chord + bulge * part * (1 - part), has the true air's ends and mean.
  const auto bulge = [&](NodeColumn column) {
    double mean = 0;
    for (std::int64_t index = low; index < high; ++index) {
      mean += (off_chord(index, column) + off_chord(index + 1, column)) / 2 * (part(index + 1) - part(index));
    }
    return 6 * mean;
  };
  double* slab = &slabs_[(low + high) * row_length];
  slab[slowness_bulge] = bulge(slowness);
  slab[mach_bulge] = bulge(mach);
  slab[cross_mach_bulge] = bulge(cross_mach);
  for (std::int64_t index = low; index < high; ++index) {
    // A straight layer is farthest from the parabola at an end or near its middle.
    for (const double next : {0.0, 0.5}) {
      const double where = std::lerp(part(index), part(index + 1), next);
      const auto stray = [&](NodeColumn column, SlabColumn bulge_column) {
        return std::abs(std::lerp(off_chord(index, column), off_chord(index + 1, column), next) -
                        slab[bulge_column] * where * (1 - where));
      };
      const double along = stray(mach, mach_bulge);
      const double across = stray(cross_mach, cross_mach_bulge);
      slab[residual] =
          std::max(slab[residual], stray(slowness, slowness_bulge) +
                                       max_horizontal_slowness * std::sqrt(along * along + across * across));
    }
  }
}

std::int64_t Medium::node_below(double height_m) const {
  std::int64_t low = 0;
  for (auto reach = static_cast<std::int64_t>(std::bit_floor(static_cast<std::uint64_t>(top_node_)));
       reach > 0; reach /= 2) {
    if (low + reach < top_node_ && node(low + reach, height) <= height_m) low += reach;
  }
  return low;
}

Air Medium::air_at(double height_m) const {
  const std::int64_t low = node_below(height_m);
  const double part = (height_m - node(low, height)) / (node(low + 1, height) - node(low, height));
  const auto at = [&](NodeColumn column) {
    return std::lerp(node(low, column), node(low + 1, column), part);
  };
  return {at(slowness), at(mach), at(cross_mach)};
}

Source Medium::source_at(double height_m) const {
  if (!(height_m >= 0 && height_m <= top_m())) {
    throw std::invalid_argument(fmt::format(
        "the source height, {} m, is outside the profile, which spans 0 to {} m", height_m, top_m()));
  }
  return {height_m, node_below(height_m), air_at(height_m),
          air_at(std::max(height_m - height_tolerance_m, 0.0)),
          air_at(std::min(height_m + height_tolerance_m, top_m()))};
}

}  // namespace glinda::rays
