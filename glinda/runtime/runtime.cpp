#include "glinda/runtime/runtime.hpp"

#include <atomic>
#include <set>
#include <utility>

#include "glinda/detail/forms.hpp"
#include "glinda/error.hpp"
#include "glinda/runtime/kokkos_glue.hpp"
#include "glinda/runtime/node_share.hpp"
#include "glinda/runtime/text.hpp"

namespace glinda {
namespace detail {
namespace {

/// Never destroyed at exit: by then CUDA may be gone, and a forked child has none of the runtime's threads.
std::atomic<Runtime*> running = nullptr;
std::mutex start_mutex;
std::optional<Settings> configured;
std::optional<NodeShare> node_share;
std::uint64_t generations = 0;

void stop() { const std::unique_ptr<Runtime> stopping(running.exchange(nullptr)); }

std::vector<std::string> parse_variant(const std::string& text) {
  std::vector<std::string> names = words_of(text, ',');
  if (names.empty()) return names;
  std::set<std::string_view> valid(mode_names.begin(), mode_names.end());
  for (const auto& forms : all_forms) {
    for (const Form& form : forms) valid.insert(form.name);
  }
  for (const std::string& name : names) {
    if (valid.contains(name) || name.starts_with('@')) continue;
    std::string message =
        "GLINDA_VARIANT names '" + name + "'; valid names are @NAME for a loop's own variant, and";
    for (const std::string_view option : valid) message.append(" ").append(option);
    throw Error(message);
  }
  return names;
}

}  // namespace

Runtime& Runtime::instance(std::string_view label) {
  if (Runtime* runtime = running.load(std::memory_order_acquire)) return *runtime;
  const std::lock_guard lock(start_mutex);
  if (running == nullptr) {
    if (!kokkos_is_running()) {
      throw Error("loop '" + std::string(label) +
                  "' was called before Kokkos::initialize or after Kokkos::finalize");
    }
    auto runtime = std::make_unique<Runtime>(configured ? *configured : Settings::from_environment());
    if (static bool hooked = false; !std::exchange(hooked, true)) at_kokkos_finalize(stop);
    running = runtime.release();
  }
  return *running;
}

Runtime::Runtime(Settings settings)
    : settings_(std::move(settings)),
      pinned_names_(parse_variant(settings_.variant)),
      generation_(++generations),
      devices_(settings_.devices, node_share),
      archive_(settings_) {
  if (settings_.split && !(*settings_.split >= 0 && *settings_.split <= 1))
    throw Error("the split must be from 0 to 1");
}

Runtime::~Runtime() {
  // Each record costs an fsync, which a program's many trivial loops are not worth.
  constexpr double worth_a_record_seconds = 0.01;
  std::vector<Tuner*> used;
  for (const auto& [key, tuner] : tuners_) {
    if (tuner->has_news()) used.push_back(tuner.get());
  }

  constexpr std::size_t always_stored = 32;
  std::ranges::sort(used, std::greater{}, &Tuner::seconds);
  for (std::size_t i = 0;
       i < used.size() && (i < always_stored || used[i]->seconds() > worth_a_record_seconds); ++i)
    store(*used[i]);
}

std::vector<Accelerator*> Runtime::accelerators_of(const Tuner& tuner) const {
  const Choices& choices = tuner.choices();
  if (!choices.permits(Mode::device) && !choices.permits(Mode::split)) return {};
  const Role role = tuner.key().role;
  if (role.kind == Role::task_on_accelerator) return {devices_.accelerators()[role.accelerator]};
  return choices.stays_on_gpu() ? std::vector{devices_.gpu()} : devices_.accelerators();
}

std::unique_ptr<Tuner> Runtime::make_tuner(const TunerRequest& request, const LoopKey& key) const {
  std::unique_ptr<Tuner> tuner;
  try {
    Choices choices = request.choices();
    if (settings_.tuning != Tuning::off) choices.pin(pinned_names_);
    tuner = std::make_unique<Tuner>(request.site, key, std::move(choices), settings_.tuning);
  } catch (const std::invalid_argument& fault) {
    throw Error("in loop '" + std::string(request.label) + "': " + fault.what());
  }
  const std::vector<Accelerator*> accelerators = accelerators_of(*tuner);
  tuner->model.machine.accelerators.resize(std::max<std::size_t>(accelerators.size(), 1));
  for (std::size_t i = 0; i < accelerators.size(); ++i) {
    const Device::Traits& traits = accelerators[i]->device->traits();
    tuner->model.machine.accelerators[i] = {traits.prior, static_cast<double>(traits.memory_bytes)};
  }
  return tuner;
}

Tuner& Runtime::find_or_make(const TunerRequest& request, LoopKey key) {
  const std::lock_guard lock(mutex_);
  auto found = tuners_.find(key);
  if (found == tuners_.end() && tuners_.size() >= max_tuners) {
    key.label = {};
    found = tuners_.find(key);
  }
  if (found != tuners_.end()) return *found->second;

  std::unique_ptr<Tuner> tuner = make_tuner(request, key);
  if (settings_.tuning != Tuning::off) {
    if (const auto record = archive_.find(*tuner, models_of(accelerators_of(*tuner)), request.size)) {
      tuner->restore(*record, request.size);
    }
  }
  const LoopKey owned = tuner->key();
  return *tuners_.emplace(owned, std::move(tuner)).first->second;
}

Lease Runtime::lease(const TunerRequest& request) {
  Site& site = request.site;
  LoopKey key{site.identity, request.label, db::size_class(request.size), request.threads, request.role};
  if (site.generation != generation_ || site.tuner->key() != key) {
    site.tuner = &find_or_make(request, key);
    site.generation = generation_;
  }
  Tuner* tuner = site.tuner;
  while (!tuner->try_lock()) {
    ++key.copy;
    tuner = &find_or_make(request, key);
  }
  return {*tuner, request.label};
}

void Runtime::finish(Tuner& tuner, const Outcome& outcome) {
  tuner.finish(outcome);
  if (tuner.seconds() >= tuner.store_at_seconds && tuner.has_news()) store(tuner);
}

void Runtime::store(Tuner& tuner) {
  // Doubling means few writes, and a job that is killed loses less than half of its experience.
  tuner.store_at_seconds = tuner.seconds() + std::min(tuner.seconds(), tuner.searches() ? 0.25 : 600.0);
  // What a loop did under constraint must not replace what it learnt without.
  const bool constrained = !pinned_names_.empty() || ((settings_.split || !devices_.host_permitted()) &&
                                                      tuner.choices().is_offloadable());
  if (tuner.learns() && tuner.key().copy == 0 && !constrained && (!node_share || node_share->writes_database))
    archive_.store(tuner, models_of(accelerators_of(tuner)));
}

std::optional<Explanation> Runtime::explain(std::string_view label) {
  const std::lock_guard lock(mutex_);
  std::optional<Explanation> latest;
  double latest_start = 0;
  for (const auto& [key, tuner] : tuners_) {
    if (settings_.tuning == Tuning::off || key.label != label || !tuner->try_lock()) continue;
    const Lease lease(*tuner, label);
    if (tuner->last().start <= latest_start) continue;
    latest_start = tuner->last().start;
    latest = tuner->explain(accelerators_of(*tuner));
  }
  return latest;
}

bool tuning_enabled(std::string_view label) {
  return Runtime::instance(label).settings().tuning != Tuning::off;
}

void share_node(const NodeShare& share) {
  const std::lock_guard lock(start_mutex);
  const NodeShare before = node_share.value_or(NodeShare());
  // The first share also opens up the node's other GPUs.
  if (share.rank != before.rank || share.ranks != before.ranks ||
      (!node_share && running != nullptr && usable_gpus().size() > 1))
    stop();
  node_share = share;
}

std::string node_kind() {
  return cpu_model() + " " + models_of(Runtime::instance().devices().accelerators());
}

bool has_accelerator() { return !Runtime::instance().devices().accelerators().empty(); }

bool accelerator_is_gpu() { return Runtime::instance().devices().has_only_gpus(); }

}  // namespace detail

void configure(const Settings& settings) {
  const std::lock_guard lock(detail::start_mutex);
  detail::stop();
  detail::configured = settings;
}

std::optional<Explanation> explain(std::string_view label) {
  detail::Runtime* runtime = detail::running;
  return runtime == nullptr ? std::nullopt : runtime->explain(label);
}

}  // namespace glinda
