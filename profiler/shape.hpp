#pragma once

#include <string_view>

#include "profiler/cost_profile.hpp"

namespace glinda {

enum class Shape {
  flat,
  /// Costs rise or fall across the whole range.
  ramp,
  /// The costly elements lie together, in a few places.
  peak,
  /// The costly elements are scattered.
  heavy_tail,
};

Shape classify(const CostProfile& profile);
std::string_view name(Shape shape);

}  // namespace glinda
