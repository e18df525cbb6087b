#include "kernels/flyover/engine.hpp"

#include <fmt/format.h>

#include <set>

#include "kernels/flyover/footprint_stepper.hpp"
#include "kernels/flyover/leg_stepper.hpp"

namespace glinda::flyover {
namespace {

/// Drops the contents if it has to grow.
template <class Value>
void make_room(HostArray<Value>& array, const char* label, std::size_t size) {
  if (array.size() < size)
    array = HostArray<Value>(Kokkos::view_alloc(Kokkos::WithoutInitializing, std::string(label)),
                             size + size / 2);
}

template <class Value>
void assign(HostArray<Value>& array, const char* label, std::span<const Value> values) {
  make_room(array, label, values.size());
  std::ranges::copy(values, array.data());
}

rays::HostRange up_to(std::size_t count) { return {0, static_cast<std::int64_t>(count)}; }

struct HostBody {
  const std::function<void(std::size_t)>* body;
  void operator()(std::int64_t index) const { (*body)(static_cast<std::size_t>(index)); }
};

}  // namespace

struct Engine::Data {
  bool baseline = false;
  LegStepper legs;
  Flights flights;
  HostArray<Lattice> lattices;
  HostArray<LatticeNode> nodes;
  HostArray<Exposure> exposures;
  int host_threads = 0;
  std::set<std::string> accelerators;
  bool plain = false;

  std::size_t calls = 0;
  std::size_t largest_call = 0;

  /// Asking after every one of thousands of short calls would show in the time. The largest use the most
  /// devices.
  void note_devices(std::string_view label, std::size_t count) {
    if (count == 0) return;
    if (count < largest_call && ++calls % 31 != 0) return;
    largest_call = std::max(largest_call, count + 1);
    const std::optional<Explanation> explanation = explain(label);
    plain = plain || !explanation;
    if (!explanation) return;
    host_threads = std::max(host_threads, explanation->last_host_threads);
    for (const Explanation::Share& share : explanation->last_shares) accelerators.insert(share.accelerator);
  }

  template <class Stepper>
  void run_steps(const char* label, const rays::HostRange& range, const Stepper& stepper) {
    if (baseline) return Kokkos::parallel_for(label, range, StepToEnd<Stepper>{stepper});
    glinda::parallel_steps(label, partition(range).anywhere(), stepper);
    note_devices(label, range.end() - range.begin());
  }
};

Engine::Engine(bool baseline) : data_(std::make_unique<Data>()) { data_->baseline = data_->plain = baseline; }

Engine::~Engine() = default;

void Engine::for_each(std::string_view label, std::size_t count,
                      const std::function<void(std::size_t)>& body) {
  if (data_->baseline) return Kokkos::parallel_for(std::string(label), up_to(count), HostBody{&body});
  glinda::parallel_for(label, up_to(count), HostBody{&body});
  data_->note_devices(label, count);
}

void Engine::load(const Sky& sky) {
  data_->legs.nodes = reads(rays::make_table("nodes", sky.nodes())).unchanging();
  data_->legs.slabs = reads(rays::make_table("slabs", sky.slabs())).unchanging();
}

void Engine::trace(std::span<Spoke> spokes) {
  std::vector<Spoke*> busy;
  std::vector<std::size_t> starts;
  while (true) {
    busy.clear();
    starts.assign(1, 0);
    for (Spoke& spoke : spokes) {
      if (spoke.waiting().empty()) continue;
      busy.push_back(&spoke);
      starts.push_back(starts.back() + spoke.waiting().size());
    }
    if (busy.empty()) return;
    make_room(data_->flights, "flights", starts.back());
    Flight* flights = data_->flights.data();
    for_each("flyover: gather", busy.size(),
             [&](std::size_t i) { std::ranges::copy(busy[i]->waiting(), flights + starts[i]); });
    data_->legs.flights = writes(data_->flights).by_row();
    data_->run_steps("flyover: legs", up_to(starts.back()), data_->legs);
    for_each("flyover: refine", busy.size(), [&](std::size_t i) {
      busy[i]->receive({flights + starts[i], flights + starts[i + 1]});
    });
  }
}

void Engine::follow(Flight& flight, std::vector<Vector>& points) const {
  Leg& leg = flight.leg;
  for (bool going = true; going;) {
    leg.width = std::min<std::uint64_t>(leg.width, 2);
    going = data_->legs.step(leg);
    if (leg.width == 0) data_->legs.go_to_wall(leg);
    points.push_back({leg.x, leg.y, leg.height});
  }
}

std::span<Exposure> Engine::start_footprint(const Grid& grid) {
  data_->exposures = HostArray<Exposure>("exposures", grid.size());
  return {data_->exposures.data(), data_->exposures.size()};
}

void Engine::add_to_footprint(const Grid& grid, int bearings, std::span<const Lattice> lattices,
                              std::span<const LatticeNode> nodes, std::size_t begin, std::size_t end) {
  assign(data_->lattices, "lattices", lattices);
  assign(data_->nodes, "lattice nodes", nodes);
  data_->run_steps(
      "flyover: footprint", rays::HostRange(static_cast<std::int64_t>(begin), static_cast<std::int64_t>(end)),
      FootprintStepper{reads(data_->lattices), reads(data_->nodes), writes(data_->exposures).by_row(),
                       std::ssize(lattices), static_cast<double>(bearings), grid.x.count, grid.x.from_m,
                       grid.y.from_m, grid.x.step_m(), grid.y.step_m()});
}

std::string Engine::devices() const {
  if (data_->plain) return "host, in plain Kokkos loops";
  std::string names =
      fmt::format("host ({} thread{})", data_->host_threads, data_->host_threads == 1 ? "" : "s");
  for (const std::string& accelerator : data_->accelerators) names += ", " + accelerator;
  return names;
}

Exposure weigh_in_time(std::span<Heard> history) {
  Exposure exposure{};
  for (Heard& heard : history) {
    expose(exposure, heard.time_s, heard.a_weighted);
    heard.a_slow = exposure.slow;
  }
  return exposure;
}

}  // namespace glinda::flyover
