// One call of a loop whose elements Glinda hands out: pick a variant, run it, and report back.

#include "glinda/runtime/call.hpp"

#include <cstdlib>
#include <iostream>

#include "glinda/runtime/clock.hpp"
#include "glinda/runtime/device_team.hpp"
#include "glinda/runtime/survey.hpp"
#include "partitioner/simulator.hpp"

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

void run_without_stealing(Mode mode, const Loop& loop, const HostOrders& orders, LoopModel& model) {
  if (mode == Mode::cut) {
    run_cut(loop, orders, model.host_schedule(loop.size));
  } else if (mode == Mode::kokkos) {
    run_directly(loop, orders.form);
  } else {
    run_blocks(loop, orders, mode == Mode::blocks ? loop.threads : 1);
  }
}

class Call {
 public:
  Call(const Loop& loop, Runtime& runtime, const Lease& tuner, DeviceSet* devices)
      : loop_(loop),
        runtime_(runtime),
        tuner_(*tuner),
        model_(tuner->model),
        devices_(devices),
        orders_{tuner.name()} {}

  void run(const double* busy_seconds) {
    for (std::size_t i = 0; devices_ != nullptr && i < model_.machine.accelerators.size(); ++i) {
      const auto& accelerators = devices_->accelerators();
      model_.machine.accelerators[i].traffic =
          devices_->data.traffic(i < accelerators.size() ? accelerators[i] : nullptr);
    }
    if (devices_ == nullptr && loop_.offload != nullptr && tuner_.seconds() == 0) note_traffic();
    if (tuner_.calls() == 0) open();
    outcome_.variant = tuner_.next();
    const bool off_plan = survey_ != nullptr && switch_to_measuring_mode();
    outcome_.size = loop_.size;
    outcome_.start = now();
    if (!uses_device(outcome_.variant.mode) || !run_with_accelerators()) run_on_host();
    if (busy_seconds != nullptr && *busy_seconds > 0) outcome_.seconds = *busy_seconds / loop_.threads;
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
    Traffic& traffic = model_.machine.accelerators.front().traffic;
    try {
      data.declare(*loop_.offload, nullptr);
      traffic = data.traffic(nullptr);
    } catch (const std::invalid_argument&) {
      traffic.device_memory = 1e18;  // The host can run what no accelerator could.
    }
  }

  /// Chooses how a loop of which nothing is known begins.
  void open() {
    const Choices& choices = tuner_.choices();
    const bool at_home = devices_ != nullptr && devices_->data.lives_at_home() &&
                         std::ranges::count(devices_->accelerators(), devices_->gpu()) > 0;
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
      if (!devices_->data.place({}))
        throw std::runtime_error("the host has no room for a copy of the loop's data");
      devices_->data.fetch({});
    }
    mode == Mode::balanced ? run_balanced() : run_without_stealing(mode, loop_, orders_, model_);
    if (devices_ != nullptr) devices_->data.store({});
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

  /// Null if one accelerator is to run the whole loop.
  const Schedule* shared_schedule() {
    if (outcome_.variant.mode == Mode::split)
      return &model_.split_schedule(loop_.size, runtime_.settings().split);
    const bool must_be_alone =
        devices_->accelerators().size() == 1 || runtime_.settings().tuning == Tuning::off ||
        tuner_.choices().device_form(outcome_.variant).unsplittable ||
        (model_.profile.empty() && devices_->data.lives_at_home() && devices_->host_permitted());
    return must_be_alone ? nullptr : model_.accelerators_schedule(loop_.size);
  }

  void enlist(DeviceTeam& team, const Schedule* schedule) {
    const auto& accelerators = model_.machine.accelerators;
    if (schedule == nullptr)
      return team.add(best_solo(model_.planned_profile().load(), model_.machine).accelerator);
    for (std::size_t i = 0; i < accelerators.size(); ++i) {
      // The only accelerator may still find something to steal.
      if (accelerators.size() == 1 || schedule->queues()[loop_.threads + i].size() > 0) team.add(i);
    }
  }

  /// False, with nothing run, if the data fits on no accelerator.
  bool run_with_accelerators() {
    choose_order();
    while (std::ranges::any_of(model_.machine.accelerators, &AcceleratorModel::has_room)) {
      const Schedule* schedule = shared_schedule();
      DeviceTeam team(loop_, orders_, tuner_.choices().device_form(outcome_.variant), *devices_);
      enlist(team, schedule);
      if (team.empty()) break;
      // Each queue that an accelerator steals from may add a range to those of the spans.
      const std::size_t max_ranges =
          schedule != nullptr ? schedule->spans().size() + 2 * schedule->queues().size() : 1;
      if (const auto full = team.place(uses_host(outcome_.variant.mode), max_ranges)) {
        model_.rule_out(*full);
        continue;
      }
      run_team(team, schedule);
      return true;
    }
    return false;
  }

  void run_team(DeviceTeam& team, const Schedule* schedule) {
    const bool with_host = uses_host(outcome_.variant.mode);
    const double start = now();
    HostRun::Options options = host_options();
    HostRun& host = host_run();
    if (schedule == nullptr) {
      team.run_alone();
    } else {
      const bool trades = (!with_host || !runtime_.settings().split) && devices_->data.allows_stealing();
      options.steals_from_device = trades;
      host.prepare(*schedule, options);
      const DeviceRun::Trade trade{model_.planned_profile(), model_.machine};
      team.run_beside([&] { with_host ? host.run(loop_, orders_) : void(); }, *schedule, host.queues(),
                      trades ? &trade : nullptr);
    }
    const double end = now();
    outcome_.seconds = end - outcome_.start;
    outcome_.probe = with_host && model_.profile.empty();

    const std::vector<DeviceMeasurement> devices = team.measurements();
    model_.last_elements.assign(model_.machine.accelerators.size(), 0);
    for (const DeviceMeasurement& device : devices) {
      model_.last_elements[device.accelerator] = device.elements;
      outcome_.accelerator_elements += device.elements;
    }
    if (!options.profiled) return;
    const HostMeasurement measured = with_host ? host.measurement(loop_) : HostMeasurement();
    model_.note(start, measured, devices);
    with_host ? model_.learn_split(measured, devices, end - start)
              : model_.learn_devices(devices, loop_.size);
    measured_ = with_host;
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

}  // namespace

void abort_for(const DeviceLost& fault, const std::string& loop) {
  std::cerr << "glinda: in loop '" << loop << "': " << fault.what() << "; the GPU cannot be used again\n";
  std::abort();
}

std::vector<Mode> permitted_modes(const Loop& loop, Runtime& runtime) {
  std::vector<Mode> modes{Mode::balanced, Mode::cut,   Mode::blocks, Mode::one_thread,
                          Mode::kokkos,   Mode::split, Mode::device};
  std::erase_if(modes, [&](Mode mode) { return !is_permitted(mode, loop, runtime); });
  return modes;
}

void run_call(const Loop& loop, Runtime& runtime, const Lease& tuner, DeviceSet* devices,
              const double* busy_seconds) {
  Call(loop, runtime, tuner, devices).run(busy_seconds);
}

void repeat_call(const Loop& loop, const Lease& tuner) {
  const Variant variant = tuner->next();
  HostOrders orders{tuner.name(), variant.form};
  if (tuner->orders) orders.window = tuner->choices().window(variant);
  if (orders.window > 0)
    orders.order = tuner->orders->find(loop, orders.name, static_cast<int>(orders.window));
  run_without_stealing(variant.mode, loop, orders, tuner->model);
}

}  // namespace glinda::detail
