#include "glinda/runtime/pool/task_runner.hpp"

#include <algorithm>

#include "glinda/error.hpp"
#include "glinda/runtime/call.hpp"
#include "glinda/runtime/clock.hpp"
#include "glinda/runtime/pool/relocated.hpp"
#include "glinda/runtime/task_context.hpp"

namespace glinda::detail {
namespace {

/// Leaves a task's call from the inside, before a reduction can store a result that it does not have.
struct NoRoom {};

void guard(TaskNode& node, FunctionRef<void()> run) {
  Task& task = *node.task;
  try {
    run();
  } catch (const DeviceLost& fault) {
    abort_for(fault, task.label);
  } catch (const std::exception& fault) {
    task.failure = std::make_shared<Failure>(Failure{task.label, fault.what()});
  } catch (...) {
    task.failure = std::make_shared<Failure>(Failure{task.label, "it threw what is no std::exception"});
  }
}

}  // namespace

void TaskRunner::run_in_place(TaskNode& node) {
  guard(node, [&] { TaskContext().enter([&] { node.task->run(); }); });
}

void TaskRunner::run_as_call(TaskNode& node) {
  guard(node, [&] { node.task->run(); });
}

bool TaskRunner::with_data(TaskNode& node, Place place, FunctionRef<void()> run) const {
  bool has_room = true;
  guard(node, [&] {
    try {
      if (residency_ != nullptr && !residency_->acquire(node, place)) throw NoRoom();
      run();
    } catch (NoRoom) {
      if (place == host_place) throw std::runtime_error("the host has no room for a copy of its data");
      has_room = false;
    }
  });
  if (residency_ != nullptr) residency_->release(node, place);
  return has_room;
}

void TaskRunner::run_loop(Loop loop, const TaskNode& node, Place place, Launch launch, Result& result) const {
  Runtime& runtime = places_.runtime();
  DeviceSet* devices = place == places_.all() ? &runtime.devices() : nullptr;
  if (devices != nullptr) {
    devices->data.declare(*loop.offload, devices->gpu());
  } else if (!std::ranges::all_of(node.extents, &Extent::host_accessible)) {
    Relocator relocator(*residency_, host_place, nullptr);
    loop.offload->bind_host(relocator);
    loop.costs = {};
  }
  if (!launch) return run_directly(loop, 0);

  double busy_seconds = 0;
  const auto launch_workers = [&](const std::string& /*name*/, int count, FunctionRef<void(int)> worker) {
    launch(count, worker, busy_seconds);
  };
  loop.launch = launch_workers;
  if (devices == nullptr) loop.offload = nullptr;
  // A worker may come late or never, so only modes with stealing will do.
  const auto choices = [&] {
    std::vector<Mode> modes = permitted_modes(loop, runtime);
    std::erase_if(modes, [](Mode mode) { return mode != Mode::balanced && !uses_device(mode); });
    return Choices(modes, loop.forms, devices != nullptr ? loop.offload->forms : std::span<const Form>());
  };
  const Role role{devices != nullptr ? Role::task_on_all : Role::task_on_host};
  const Lease tuner = runtime.lease({loop.site, loop.label, loop.size, loop.threads, choices, role});
  run_call(loop, runtime, tuner, devices, devices == nullptr ? &busy_seconds : nullptr);
  if (devices == nullptr) result.seconds = busy_seconds;
}

TaskRunner::Result TaskRunner::run(TaskNode& node, Place place, Launch launch) const {
  Result result;
  with_data(node, place, [&] {
    const double start = now();
    const auto run_it = [&](const Loop& loop) { run_loop(loop, node, place, launch, result); };
    TaskContext{launch ? std::min(node.traits.threads, places_.lanes(host_place)) : 1, run_it}.enter(
        [&] { node.task->run(); });
    if (result.seconds == 0) result.seconds = now() - start;
  });
  return result;
}

void TaskRunner::offload_loop(Loop loop, Place place, Accelerator& queue, Result& result) const {
  Runtime& runtime = places_.runtime();
  Relocated offload(*loop.offload, *residency_, place);
  loop.offload = &offload;
  const auto choices = [&] { return Choices({Mode::device}, loop.forms, offload.forms); };
  const Role role{Role::task_on_accelerator, static_cast<std::uint8_t>(place - 1)};
  const Lease tuner = runtime.lease({loop.site, loop.label, loop.size, 1, choices, role});
  const Variant variant = tuner->next();

  CallData data;
  data.declare(offload, &queue);
  const HostOrders orders{tuner.name()};
  DeviceRun run(loop, orders, tuner->choices().device_form(variant), data, queue, 0);
  if (!data.place({.host = false, .home = true}) || !run.place(1)) throw NoRoom();
  run.run_all();
  const DeviceMeasurement& measured = run.measurement();
  result.seconds = measured.batches.front().kernel_seconds;
  runtime.finish(*tuner, {variant, loop.size, measured.start, result.seconds, loop.size});
}

TaskRunner::Result TaskRunner::run_on_accelerator(TaskNode& node, Place place, Accelerator& queue) const {
  Result result;
  const auto run_it = [&](const Loop& loop) { offload_loop(loop, place, queue, result); };
  result.no_room = !with_data(node, place, [&] { TaskContext{1, run_it}.enter([&] { node.task->run(); }); });
  return result;
}

}  // namespace glinda::detail
