// Runs one call of a loop that Kokkos schedules itself: pick a form, time it, and report back.

#include <utility>

#include "glinda/runtime/clock.hpp"
#include "glinda/runtime/runtime.hpp"
#include "partitioner/cost_order.hpp"

namespace glinda::detail {
namespace {

/// The hints live in device memory, so sorting waits for the GPU. It is done once for a size that recurs.
const std::uint16_t* gpu_order(const FormLoop& loop, GpuLoopState& state, DeviceSet& devices, int window) {
  if (state.order_size != loop.size && state.previous_size == loop.size) {
    const std::lock_guard lock(devices.mutex);
    Device& gpu = *devices.gpu()->device;
    const auto size = static_cast<std::size_t>(loop.size);
    const Buffer costs = gpu.allocate(Memory::pinned, size * sizeof(float));
    const Buffer order = gpu.allocate(Memory::pinned, size * sizeof(std::uint16_t));
    if (!costs || !order) return nullptr;
    const std::span all_costs(reinterpret_cast<float*>(costs.get()), size);
    loop.costs(0, loop.size, all_costs.data());

    for (std::size_t first = 0; first < size; first += window) {
      sort_by_cost(all_costs.subspan(first, std::min<std::size_t>(window, size - first)),
                   reinterpret_cast<std::uint16_t*>(order.get()) + first);
    }
    // Freeing the old order waits for any kernel that still reads it.
    state.order = gpu.allocate(Memory::device, size * sizeof(std::uint16_t));
    state.order_size = loop.size;
    if (state.order) gpu.copy(state.order.get(), order.get(), size * sizeof(std::uint16_t));
    gpu.wait();
  }
  return state.order_size == loop.size ? reinterpret_cast<const std::uint16_t*>(state.order.get()) : nullptr;
}

/// Never waits for a kernel: one call at a time is timed by events, and a later call collects the result.
void run_on_gpu(const FormLoop& loop, const std::string& name, Runtime& runtime, Tuner& tuner) {
  if (is_capturing(loop.gpu)) return loop.run(name, 0, nullptr);
  if (!tuner.gpu) tuner.gpu = std::make_unique<GpuLoopState>();
  GpuLoopState& state = *tuner.gpu;
  if (state.timed_size > 0) {
    if (const std::optional<double> seconds = state.timer->poll()) {
      const std::int64_t size = std::exchange(state.timed_size, 0);
      runtime.finish(tuner, {state.timed_variant, size, now(), *seconds, size});
    }
  }
  // Two events cost about as much as a launch, so a settled loop is timed only now and then.
  const bool timed =
      tuner.learns() && state.timed_size == 0 && (tuner.is_exploring() || ++state.calls % 32 == 0);
  const Variant variant = timed ? tuner.next() : tuner.champion();
  const int window = tuner.choices().window(variant);
  const std::uint16_t* order = window > 0 ? gpu_order(loop, state, runtime.devices(), window) : nullptr;
  state.previous_size = loop.size;
  if (timed) state.timer->start(loop.gpu);
  loop.run(name, variant.device_form, order);
  if (!timed) return;
  state.timer->stop(loop.gpu);
  state.timed_variant = variant;
  state.timed_size = loop.size;
}

void run_on_host(const FormLoop& loop, const std::string& name, Runtime& runtime, Tuner& tuner) {
  const Variant variant = tuner.next();
  const auto run_form = [&] { loop.run(name, variant.form, nullptr); };
  if (tuner.run_untimed(run_form)) return;
  const double start = now();
  run_form();
  runtime.finish(tuner, {variant, loop.size, start, now() - start});
}

}  // namespace

void run(const FormLoop& loop) {
  Runtime& runtime = Runtime::instance(loop.label);
  const auto choices = [&] {
    return loop.gpu != nullptr ? Choices({Mode::device}, {}, loop.forms)
                               : Choices({Mode::kokkos}, loop.forms, {});
  };
  const Lease tuner = runtime.lease({loop.site, loop.label, loop.size, loop.threads, choices});
  (loop.gpu != nullptr ? run_on_gpu : run_on_host)(loop, tuner.name(), runtime, *tuner);
}

}  // namespace glinda::detail
