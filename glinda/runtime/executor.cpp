// Where a loop whose elements Glinda hands out enters the runtime: finds its tuner, and declares its data.

#include <cstdlib>
#include <iostream>

#include "glinda/error.hpp"
#include "glinda/runtime/call.hpp"
#include "glinda/runtime/clock.hpp"
#include "glinda/runtime/flag_scope.hpp"
#include "glinda/runtime/runtime.hpp"
#include "glinda/runtime/survey.hpp"

namespace glinda::detail {
namespace {

bool is_permitted(Mode mode, const Loop& loop, Runtime& runtime) {
  const DeviceSet& devices = runtime.devices();
  const bool offloads =
      loop.offload != nullptr && !loop.offload->forms.empty() && !devices.accelerators().empty();
  if (runtime.settings().tuning == Tuning::off) {
    return mode == Mode::blocks || mode == Mode::kokkos ||
           (mode == Mode::device && offloads && devices.has_only_gpus());
  }
  const std::optional<double> share = !offloads ? 0 : devices.host_permitted() ? runtime.settings().split : 1;
  if (mode == Mode::device) return !share || share == 1.0;
  if (mode == Mode::split) return !share || (share > 0.0 && share < 1.0);
  return (!share || share == 0.0) && ((mode != Mode::blocks && mode != Mode::cut) || loop.threads > 1);
}

std::vector<Mode> permitted_modes(const Loop& loop, Runtime& runtime) {
  std::vector<Mode> modes{Mode::balanced, Mode::cut,   Mode::blocks, Mode::one_thread,
                          Mode::kokkos,   Mode::split, Mode::device};
  std::erase_if(modes, [&](Mode mode) { return !is_permitted(mode, loop, runtime); });
  return modes;
}

/// Set while this thread's call holds the devices. A variant that runs loops of its own is then inside it.
thread_local bool holds_devices = false;

void run_with_declared_data(const Loop& loop, Runtime& runtime, const Lease& tuner) {
  DeviceSet& devices = runtime.devices();
  const std::lock_guard lock(devices.mutex);
  const FlagScope scope(holds_devices);
  const auto in_loop = [&](const std::exception& fault) {
    return Error("in loop '" + tuner.name() + "': " + fault.what());
  };
  try {
    loop.offload->wait_for_earlier_work();
    devices.drop_unused_copies();
    devices.data.declare(*loop.offload, devices.gpu());
    run_call(loop, runtime, tuner, &devices);
  } catch (const DeviceLost& fault) {
    std::cerr << in_loop(fault).what() << "; the GPU cannot be used again\n";
    std::abort();
  } catch (const std::exception& fault) {
    devices.drain();
    throw in_loop(fault);
  }
}

}  // namespace

void run(const Loop& loop) {
  Runtime& runtime = Runtime::instance(loop.label);
  if (loop.size <= 0) return;
  if (loop.nested) return run_directly(loop, 0);
  if (loop.offload != nullptr && holds_devices) {
    throw Error("the anywhere() loop '" + std::string(loop.label) + "' was called from a variant of another");
  }
  const auto choices = [&] {
    return Choices(permitted_modes(loop, runtime), loop.forms,
                   loop.offload != nullptr ? loop.offload->forms : std::span<const Form>());
  };
  const Lease tuner = runtime.lease({loop.site, loop.label, loop.size, loop.threads, choices});
  if (loop.offload != nullptr && runtime.devices().moves_data()) {
    run_with_declared_data(loop, runtime, tuner);
  } else if (Survey::current() == nullptr && tuner->take_untimed_call()) {
    const long tick = coarse_tick();
    run_blocks(loop, {tuner.name(), tuner->next().form}, 1);
    if (coarse_tick() != tick) tuner->time_next_call();  // The loop may have turned heavy.
  } else {
    run_call(loop, runtime, tuner, nullptr);
  }
}

}  // namespace glinda::detail
