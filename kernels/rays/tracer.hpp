#pragma once

#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "kernels/rays/medium.hpp"
#include "kernels/rays/ray.hpp"

namespace glinda::rays {

/// Traces one fan. Kokkos must be initialised for as long as this lives.
class Tracer {
 public:
  /// The loop's label, for glinda::explain().
  static constexpr std::string_view label = "rays";

  Tracer(const Medium& medium, const Fan& fan);
  Tracer(const Tracer&) = delete;
  Tracer& operator=(const Tracer&) = delete;
  ~Tracer();

  /// With glinda::parallel_steps, on any device.
  void trace();
  /// The same steps in a plain Kokkos::parallel_for on the host.
  void trace_baseline();

  /// In launch order, after either of the above.
  std::span<const Ray> rays() const;

  /// The way that one ray takes, as far as `range_m`, for drawing.
  std::vector<PathPoint> path(std::size_t ray, double range_m) const;

 private:
  struct Data;
  std::unique_ptr<Data> data_;
};

}  // namespace glinda::rays
