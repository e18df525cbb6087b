#pragma once

#include <vector>

#include "kernels/flyover/weather.hpp"

namespace glinda::flyover {

/// Tells rays that no air overhead can turn back, so that they need not be followed to the top. A ray turns
/// where its wavefront's speed along the ground, 1 / |p|, is that of sound plus the wind along p.
class EscapeTable {
 public:
  EscapeTable() = default;
  EscapeTable(const Weather& weather, double ceiling_m);

  /// The fastest air above a height in each direction, for escapes().
  const float* row_at(double height_m) const;

  /// Never wrongly true.
  static bool escapes(const float* row, double p_east, double p_north);

 private:
  double ceiling_m_ = 0;
  std::vector<float> fastest_m_s_;
};

}  // namespace glinda::flyover
