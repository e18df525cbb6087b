// Where a loop whose elements Glinda hands out enters the runtime: finds its tuner, and declares its data.

#include "glinda/error.hpp"
#include "glinda/runtime/call.hpp"
#include "glinda/runtime/kokkos_glue.hpp"
#include "glinda/runtime/runtime.hpp"
#include "glinda/runtime/scoped_value.hpp"
#include "glinda/runtime/survey.hpp"
#include "glinda/runtime/task_context.hpp"

namespace glinda::detail {
namespace {

/// Set while this thread's call holds the devices. A variant that runs loops of its own is then inside it.
thread_local bool holds_devices = false;

void run_with_declared_data(const Loop& loop, Runtime& runtime, const Lease& tuner) {
  DeviceSet& devices = runtime.devices();
  const std::lock_guard lock(devices.mutex);
  const ScopedValue scope(holds_devices, true);
  try {
    loop.offload->wait_for_earlier_work();
    fence_default_instance();
    devices.drop_unused_copies();
    devices.data.declare(*loop.offload, devices.gpu());
    run_call(loop, runtime, tuner, &devices);
  } catch (const DeviceLost& fault) {
    abort_for(fault, tuner.name());
  } catch (const std::exception& fault) {
    devices.drain();
    throw Error("in loop '" + tuner.name() + "': " + fault.what());
  }
}

}  // namespace

void run(const Loop& loop) {
  Runtime& runtime = Runtime::instance(loop.label);
  if (loop.size <= 0) return;
  if (loop.nested) {
    const TaskContext* task = TaskContext::take();
    return task != nullptr && task->run_loop ? task->run_loop(loop) : run_directly(loop, 0);
  }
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
  } else if (Survey::current() != nullptr || !tuner->run_untimed([&] { repeat_call(loop, tuner); })) {
    run_call(loop, runtime, tuner, nullptr);
  }
}

}  // namespace glinda::detail
