#include "glinda/runtime/pool/places.hpp"

#include <algorithm>

#include "glinda/runtime/kokkos_glue.hpp"

namespace glinda::detail {
namespace {

double elements_of(const TaskNode& node) {
  return static_cast<double>(std::max<std::int64_t>(node.traits.size, 1));
}

double measured(const TaskNode& node, Place place) {
  return node.kind->seconds[place].value() * elements_of(node);
}

/// A first run is cold, and must not by itself rule a place out.
double measured_or(double guess, const TaskNode& node, Place place) {
  const std::int64_t runs = node.kind->seconds[place].count();
  return runs == 0 ? guess : std::min(measured(node, place), runs == 1 ? guess : HUGE_VAL);
}

}  // namespace

Places::Places(Runtime& runtime)
    : runtime_(runtime), accelerators_(runtime.devices().accelerators()), threads_(host_threads()) {}

std::string_view Places::name(Place place) const {
  if (is_accelerator(place)) return accelerator(place).device->traits().name;
  return place == host_place ? "host" : "split";
}

bool Places::is_permitted(Place place) const {
  const std::optional<double> share = runtime_.settings().split;
  const bool host = accelerators_.empty() || (runtime_.devices().host_permitted() && share != 1.0);
  const std::size_t devices = host && share == 0.0 ? 0 : accelerators_.size();
  if (place == host_place) return host;
  return place == all() ? devices + (host ? 1 : 0) > 1 : devices > 0;
}

double Places::work(const TaskNode& node) const {
  if (const double seconds = measured(node, host_place); seconds > 0) return seconds;
  for (Place place = 1; place < all(); ++place) {
    if (const double seconds = measured(node, place); seconds > 0)
      return seconds * accelerator(place).device->traits().prior.throughput;
  }
  return 1e-6 + 1e-8 * elements_of(node);
}

double Places::seconds(const TaskNode& node, Place place) const {
  const double elements = elements_of(node);
  if (place == host_place)
    return work(node) / std::min({1.0 * threads_, 1.0 * node.traits.threads, elements});
  const DeviceProfile& prior = accelerator(place).device->traits().prior;
  return measured_or(prior.kernel_seconds({elements, work(node), work(node) / elements}), node, place);
}

double Places::split_seconds(const TaskNode& node) const {
  double rate = 0;
  for (Place place = 0; place < all(); ++place) rate += is_permitted(place) ? 1 / seconds(node, place) : 0;
  return measured_or(1 / rate, node, all());
}

double Places::least_seconds(const TaskNode& node) const {
  if (!node.traits.anywhere) return seconds(node, host_place);
  double least = HUGE_VAL;
  for (Place place = 0; place < all(); ++place) {
    if (is_permitted(place)) least = std::min(least, seconds(node, place));
  }
  return least;
}

double Places::occupancy(const TaskNode& node, Place place) const {
  return (place == host_place ? work(node) : seconds(node, place)) / lanes(place);
}

bool Places::is_timed(const TaskNode& node) {
  return std::ranges::any_of(node.kind->seconds,
                             [](const Estimate& estimate) { return estimate.count() > 0; });
}

bool Places::is_shorter(const TaskNode& node, double seconds) {
  const Estimate& estimate = node.kind->seconds[host_place];
  return estimate.count() > 0 && estimate.usual_largest() * elements_of(node) < seconds;
}

void Places::note(const TaskNode& node, Place place, double seconds) {
  node.kind->seconds[place].add(seconds / elements_of(node));
}

}  // namespace glinda::detail
