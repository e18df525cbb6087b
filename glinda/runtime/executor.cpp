// Runs one call of a loop whose elements Glinda hands out: pick a variant, run it, and report back.

#include <cstdlib>
#include <iostream>

#include "glinda/error.hpp"
#include "glinda/runtime/clock.hpp"
#include "glinda/runtime/device_run.hpp"
#include "glinda/runtime/flag_scope.hpp"
#include "glinda/runtime/runtime.hpp"
#include "glinda/runtime/survey.hpp"

namespace glinda::detail {
namespace {

bool is_permitted(Mode mode, const Loop& loop, Runtime& runtime) {
  const DeviceSet& devices = runtime.devices();
  const bool offloads =
      loop.offload != nullptr && !loop.offload->forms.empty() && devices.accelerator() != nullptr;
  if (runtime.settings().tuning == Tuning::off) {
    return mode == Mode::blocks || mode == Mode::kokkos ||
           (mode == Mode::device && offloads && devices.accelerator_is_gpu());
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

class Call {
 public:
  /// `devices` is null unless the call's data is declared there.
  Call(const Loop& loop, Runtime& runtime, const Lease& tuner, DeviceSet* devices)
      : loop_(loop),
        runtime_(runtime),
        tuner_(*tuner),
        model_(tuner->model),
        devices_(devices),
        orders_{tuner.name()} {}

  void run() {
    if (devices_ != nullptr) model_.machine.traffic = devices_->data.traffic();
    if (devices_ == nullptr && loop_.offload != nullptr && tuner_.seconds() == 0) note_traffic();
    if (tuner_.calls() == 0) open();
    outcome_.variant = tuner_.next();
    const bool off_plan = survey_ != nullptr && switch_to_measuring_mode();
    outcome_.size = loop_.size;
    outcome_.start = now();
    if (!uses_device(outcome_.variant.mode) || !run_with_accelerator()) run_on_host();
    if (survey_ != nullptr) survey_->profile = measured_ ? model_.profile : CostProfile();
    if (!off_plan) runtime_.finish(tuner_, outcome_);
  }

 private:
  /// True if the planned mode measures nothing, and another is to run in its place.
  bool switch_to_measuring_mode() {
    const Mode mode = outcome_.variant.mode;
    if (mode == Mode::balanced || uses_device(mode) || !tuner_.choices().permits(Mode::balanced))
      return false;
    outcome_.variant = tuner_.choices().on_host(outcome_.variant);
    return true;
  }
  /// With no accelerator nothing moves, but the record should still tell a simulation what would.
  void note_traffic() {
    CallData data;
    try {
      data.declare(loop_, nullptr, nullptr);
      model_.machine.traffic = data.traffic();
    } catch (const std::invalid_argument&) {
      model_.machine.traffic.device_memory = 1e18;  // The host can run what no accelerator could.
    }
  }

  /// Chooses how a loop of which nothing is known begins.
  void open() {
    const Choices& choices = tuner_.choices();
    const bool at_home = devices_ != nullptr && devices_->data.lives_on_accelerator();
    const Mode mode = at_home ? Mode::device : tuner_.learns() ? Mode::split : Mode::blocks;
    if (choices.permits(mode)) tuner_.start_with(choices.in_mode({}, mode));
    if (!at_home && runtime_.settings().tuning == Tuning::off) tuner_.start_with(choices.baseline());
    if (tuner_.learns() && uses_host(tuner_.next().mode) && loop_.threads > 1 && has_usable_hints()) {
      if (const CostProfile shape = profile_from_hints(loop_, orders_.name); !shape.empty())
        model_.guess(shape);
    }
  }

  bool has_usable_hints() const {
    if (!loop_.costs || devices_ == nullptr || devices_->gpu() == nullptr)
      return static_cast<bool>(loop_.costs);
    return host_can_reach([this](Binder& binder) { loop_.offload->declare_hint(binder); });
  }

  void choose_order() {
    const Variant variant = outcome_.variant;
    orders_.form = variant.form;
    orders_.window = tuner_.choices().window(variant);
    orders_.order = nullptr;
    // Rows move by position, so their elements must keep their places.
    if (orders_.window == 0 || (uses_device(variant.mode) && devices_->data.moves_by_row()) ||
        !has_usable_hints())
      return;
    // Sorting takes a call or two to repay, and a program may make only one.
    if (tuner_.is_restored() && tuner_.seconds() == 0) return;
    if (!tuner_.orders) tuner_.orders = std::make_unique<CostOrders>();
    orders_.order = tuner_.orders->find(loop_, orders_.name, static_cast<int>(orders_.window));
  }

  /// The model describes the champion's forms, and a rival's costs would mislead it.
  bool is_profiled() const {
    const Variant variant = outcome_.variant;
    if (survey_ != nullptr) return true;
    return tuner_.wants_profile() &&
           (model_.profile.empty() || variant == tuner_.choices().in_mode(tuner_.champion(), variant.mode));
  }

  HostRun::Options host_options() const {
    const bool profiled = is_profiled();
    const bool sampled = loop_.stepped && profiled && model_.scalar_ratio == 0 &&
                         outcome_.variant.form == 0 && tuner_.choices().has_several_forms();
    return {.profiled = profiled, .sampled = sampled};
  }

  void run_on_host() {
    if (uses_device(outcome_.variant.mode)) outcome_.variant = tuner_.choices().on_host(outcome_.variant);
    const Mode mode = outcome_.variant.mode;
    choose_order();
    if (devices_ != nullptr) {
      if (!devices_->data.place(mode, 0))
        throw std::runtime_error("the host has no room for a copy of the loop's data");
      devices_->data.fetch({});
    }
    if (mode == Mode::balanced) {
      run_balanced();
    } else if (mode == Mode::cut) {
      run_cut(loop_, orders_, model_.host_schedule(loop_.size));
    } else if (mode == Mode::kokkos) {
      run_directly(loop_, orders_.form);
    } else {
      run_blocks(loop_, orders_, mode == Mode::blocks ? loop_.threads : 1);
    }
    if (devices_ != nullptr) devices_->data.merge({});
    outcome_.seconds = now() - outcome_.start;
  }

  void run_balanced() {
    const HostRun::Options options = host_options();
    HostRun& host = host_run();
    host.prepare(model_.host_schedule(loop_.size), options);
    const double start = options.profiled ? now() : 0;
    host.run(loop_, orders_);
    if (!options.profiled) return;
    const double seconds = now() - start;
    const HostMeasurement measured = host.measurement(loop_);
    model_.note(start, measured, {});
    model_.learn_host(measured, loop_.size, seconds, tuner_.is_exploring() || survey_ != nullptr);
    measured_ = true;
    // Steady calls learn only now and then, so that must not count against this variant.
    outcome_.start += now() - start - seconds;
  }

  /// False, with nothing run, if the data does not fit on the accelerator.
  bool run_with_accelerator() {
    const Mode mode = outcome_.variant.mode;
    CallData& data = devices_->data;
    choose_order();
    DeviceRun device(loop_, orders_, tuner_.choices().device_form(outcome_.variant),
                     *devices_->accelerator()->device, data);
    const Schedule* schedule =
        mode == Mode::split ? &model_.split_schedule(loop_.size, runtime_.settings().split) : nullptr;
    // Each queue that the accelerator steals from may add a range to those of the spans.
    const std::size_t max_ranges =
        schedule != nullptr ? schedule->spans().size() + 2 * schedule->queues().size() : 1;
    if (!data.place(mode, device.scratch_bytes(max_ranges))) {
      model_.machine.device_memory =
          std::min(model_.machine.device_memory, model_.machine.traffic.device_memory - 1);
      return false;
    }
    if (schedule != nullptr) {
      run_split(*schedule, device);
    } else {
      data.fetch({});
      device.run_all();
      data.merge({});
      outcome_.seconds = now() - outcome_.start;
      if (is_profiled()) {
        model_.note(outcome_.start, {}, device.measurement());
        model_.learn_device(device.measurement(), loop_.size);
      }
    }
    outcome_.accelerator_elements = device.measurement().elements;
    return true;
  }

  void run_split(const Schedule& schedule, DeviceRun& device) {
    CallData& data = devices_->data;
    const double start = now();
    const bool trades = !runtime_.settings().split && data.allows_stealing();
    std::vector<Range> host_positions;
    if (!data.allows_stealing()) schedule.ranges_of({0, schedule.queues().back().begin}, host_positions);
    data.fetch(host_positions);

    HostRun::Options options = host_options();
    options.steals_from_device = trades;
    HostRun& host = host_run();
    host.prepare(schedule, options);
    const DeviceRun::Trade trade{model_.planned_profile(), model_.machine};
    const auto feed = [&] { device.run_queue(schedule, host.queues(), trades ? &trade : nullptr); };
    devices_->feeder.post(std::cref(feed));
    // Kokkos Tools expect one thread to launch all kernels, and fence the whole program around each.
    if (devices_->accelerator_is_gpu() && kokkos_tools_loaded()) devices_->feeder.wait();
    try {
      host.run(loop_, orders_);
    } catch (...) {
      devices_->feeder.wait();
      throw;
    }
    devices_->feeder.wait();
    data.merge(host_positions);

    const double end = now();
    outcome_.seconds = end - outcome_.start;
    outcome_.probe = model_.profile.empty();
    if (!options.profiled) return;
    const HostMeasurement measured = host.measurement(loop_);
    model_.note(start, measured, device.measurement());
    model_.learn_split(measured, device.measurement(), end - start);
    measured_ = true;
  }

  static HostRun& host_run() {
    thread_local HostRun run;
    return run;
  }

  const Loop& loop_;
  Runtime& runtime_;
  Tuner& tuner_;
  LoopModel& model_;
  DeviceSet* devices_;
  HostOrders orders_;
  Outcome outcome_;
  Survey* survey_ = Survey::current();
  bool measured_ = false;
};

/// A failed call may have left work in a queue that refers to the call's own memory.
void drain(DeviceSet& devices) noexcept {
  for (Accelerator* accelerator : {devices.accelerator(), devices.gpu()}) {
    try {
      if (accelerator != nullptr) accelerator->device->wait();
    } catch (const std::exception&) {
      continue;  // The first fault is the one to report.
    }
  }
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
    devices.data.declare(loop, devices.gpu(), devices.accelerator());
    Call(loop, runtime, tuner, &devices).run();
  } catch (const DeviceLost& fault) {
    std::cerr << in_loop(fault).what() << "; the GPU cannot be used again\n";
    std::abort();
  } catch (const std::exception& fault) {
    drain(devices);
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
    Call(loop, runtime, tuner, nullptr).run();
  }
}

}  // namespace glinda::detail
