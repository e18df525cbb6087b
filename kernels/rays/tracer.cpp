#include "kernels/rays/tracer.hpp"

#include <algorithm>

#include "kernels/rays/ray_stepper.hpp"

namespace glinda::rays {

RayStepper make_stepper(const Medium& medium, const Fan& fan, const Rays& rays) {
  return {reads(make_table("nodes", medium.nodes())).unchanging(),
          reads(make_table("slabs", medium.slabs())).unchanging(),
          reads(make_table("launch angles", fan.launch_deg)).by_row(),
          writes(rays).by_row(),
          medium.source_at(fan.source_height_m),
          medium.top_node(),
          fan.max_range_m};
}

struct Tracer::Data {
  Rays rays;
  RayStepper stepper;

  HostRange range() const { return {0, static_cast<std::int64_t>(rays.size())}; }
};

Tracer::Tracer(const Medium& medium, const Fan& fan) {
  const Rays rays("rays", fan.launch_deg.size());
  data_ = std::make_unique<Data>(Data{rays, make_stepper(medium, fan, rays)});
}

Tracer::~Tracer() = default;

void Tracer::trace() { glinda::parallel_steps(label, partition(data_->range()).anywhere(), data_->stepper); }

void Tracer::trace_baseline() {
  Kokkos::parallel_for("rays baseline", data_->range(), StepToEnd<RayStepper>{data_->stepper});
}

std::span<const Ray> Tracer::rays() const { return {data_->rays.data(), data_->rays.size()}; }

std::vector<PathPoint> Tracer::path(std::size_t ray, double range_m) const {
  RayStepper::State state = data_->stepper.start(static_cast<std::int64_t>(ray));
  std::vector<PathPoint> points{{0, state.height}};
  for (bool going = true; going && state.x < range_m;) {
    // Full steps are too long to draw as straight lines.
    state.width = std::min<std::uint64_t>(state.width, 4);
    going = data_->stepper.step(state);
    points.push_back({state.x, state.height});
  }
  return points;
}

}  // namespace glinda::rays
