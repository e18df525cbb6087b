#include "glinda/runtime/tuner.hpp"

#include <cmath>
#include <utility>

#include "partitioner/simulator.hpp"

namespace glinda::detail {

Tuner::Tuner(const Site& site, const LoopKey& key, Choices choices, Tuning tuning)
    : site_(site),
      name_(key.label.empty() ? site.functor->name() : key.label),
      key_(key),
      choices_(std::move(choices)),
      selector_(choices_.first()),
      tuning_(tuning) {
  key_.label = std::string_view(name_).substr(0, key.label.size());
  model.machine.threads = key.threads;
}

void Tuner::restore(const db::Record& record, std::int64_t size) {
  if (!record.profile.empty()) model.profile = record.profile.resized(size);
  model.machine.launch_seconds = record.launch_seconds;
  auto& accelerators = model.machine.accelerators;
  accelerators.front().rates = record.device;
  for (std::size_t i = 1; i < std::min(accelerators.size(), record.more_devices.size() + 1); ++i)
    accelerators[i].rates = record.more_devices[i - 1];
  model.has_device_rates = true;
  model.scalar_ratio = record.scalar_ratio;
  model.timeline = record.timeline;
  calls_ = record.calls;
  restored_ = true;
  has_mature_record_ = !searches() && record.calls >= 3 && db::size_class(record.elements) == key_.size_class;

  const std::optional<Variant> plan = choices_.find(record.plan);
  std::vector<Candidate> known;
  // Times from another size class say little here, so only the plan and the shape carry over from one.
  if (plan && db::size_class(record.elements) == key_.size_class) {
    for (const db::Rating& rating : record.ratings) {
      if (const auto variant = choices_.find(rating.variant)) {
        known.push_back({*variant, rating.predicted_seconds, rating.measured_seconds,
                         record.seconds_of(record.plan), 0, rating.calls});
      }
    }
  }
  selector_ = Selector(plan.value_or(selector_.champion()), std::move(known));
  // So that a program that calls the loop only once tries another variant each time that it runs.
  if (searches() && selector_.measured(champion()) > 0) begin_stint();
}

bool Tuner::is_unsafe(Mode mode) const {
  return volatility_.is_erratic() && has_fixed_shares(mode) && key_.threads > 1 &&
         choices_.permits(Mode::balanced);
}

void Tuner::keep_safe(Selector& selector) const {
  if (is_unsafe(selector.champion().mode))
    selector.crown(choices_.in_mode(selector.champion(), Mode::balanced));
}

double Tuner::predict(Variant variant, const Selector& selector) const {
  if (is_unsafe(variant.mode)) return HUGE_VAL;
  const Variant champion = selector.champion();
  // The model knows nothing of a form that runs on its own threads.
  if (variant.mode == Mode::kokkos || champion.mode == Mode::kokkos) return 0;
  if (variant != choices_.in_mode(champion, variant.mode)) {
    if (variant.mode != champion.mode || variant.form == champion.form || model.scalar_ratio == 0) return 0;
    const double seconds = selector.measured(champion);
    return champion.form == 0 ? seconds * model.scalar_ratio : seconds / model.scalar_ratio;
  }
  if (!model.profile.empty()) {
    const double seconds = simulate(variant.mode, model.profile, model.machine);
    // In a longer call, stealing costs nothing to speak of, and is insurance.
    return variant.mode == Mode::cut && seconds > 200e-6 ? HUGE_VAL : seconds;
  }
  if (champion.mode != Mode::device || variant == champion) return 0;
  // The host has never run this loop, and may be far slower. Only a split may find out, and only if moving
  // the data would not by itself take longer than the call does now.
  double overhead = 0;
  for (std::size_t i = 0; i < model.machine.accelerators.size(); ++i)
    overhead = std::max(overhead, simulate_split({}, {}, model.machine, i).overhead);
  return variant.mode == Mode::split ? 4 * overhead : HUGE_VAL;
}

std::vector<Forecast> Tuner::forecasts(const Selector& selector) const {
  std::vector<Forecast> all;
  for (const Variant variant : searches() ? choices_.all() : choices_.around(selector.champion()))
    all.push_back({variant, predict(variant, selector)});
  return all;
}

void Tuner::finish(const Outcome& outcome) {
  volatility_.add(outcome.seconds, outcome.size, outcome.variant == last_.variant);
  last_ = outcome;
  ++calls_;
  seconds_ += outcome.seconds;
  if (learns()) learn(outcome);
  const Variant variant = next();
  const bool measures = variant.mode == Mode::balanced || uses_device(variant.mode);
  if (variant == outcome.variant && !measures && !is_exploring() && outcome.seconds < 5e-6) {
    // The count varies, so that it cannot fall into step with a program that alternates between inputs.
    untimed_calls_ = 8 + static_cast<int>(static_cast<std::uint64_t>(calls_) * 0x9E3779B97F4A7C15U >> 61U);
  }
}

void Tuner::begin_stint() {
  keep_safe(selector_);
  if (searches()) {
    selector_.begin_search(forecasts(selector_), choices_.baseline());
  } else {
    selector_.begin_stint(forecasts(selector_));
  }
}

void Tuner::learn(const Outcome& outcome) {
  model.earn(outcome.seconds);
  if (outcome.probe) {
    if (selector_.measured(champion()) == 0) {
      // Not splitting wins a close race.
      if (choices_.permits(Mode::balanced)) start_with(choices_.in_mode(champion(), Mode::balanced));
      selector_.adopt_best_forecast(forecasts(selector_));
    } else {
      begin_stint();
    }
  } else if (selector_.record(outcome.seconds)) {
    const Variant ran = selector_.current();
    searches() ? selector_.conclude_search() : selector_.conclude();
    if (ran == champion() && has_fixed_shares(ran.mode)) model.calibrate(ran.mode, selector_.measured(ran));
    begin_stint();
  } else {
    keep_safe(selector_);
  }
}

Selector Tuner::concluded() const {
  Selector selector = selector_;
  if (searches()) selector.conclude_search();
  if (tuning_ == Tuning::adapt) {
    // One cold call, or half a trial, must not overrule what earlier stints measured.
    if (selector.current() == selector.champion()) selector.conclude();
    selector.adopt_best_forecast(forecasts(selector));
  }
  if (learns()) keep_safe(selector);
  return selector;
}

db::Record Tuner::record() const {
  const Selector selector = concluded();
  db::Record record;
  record.elements = last_.size;
  record.calls = calls_;
  if (!model.profile.empty()) record.profile = model.profile.resized(last_.size);
  record.launch_seconds = model.machine.launch_seconds;
  record.scalar_ratio = model.scalar_ratio;
  const auto& accelerators = model.machine.accelerators;
  record.device = accelerators.front().rates;
  for (std::size_t i = 1; i < accelerators.size(); ++i) record.more_devices.push_back(accelerators[i].rates);
  record.anywhere = choices_.is_offloadable();
  record.traffic = accelerators.front().traffic;
  record.timeline = model.timeline;
  record.plan = choices_.named(selector.champion());
  record.baseline = choices_.named(choices_.baseline());
  for (const Candidate& candidate : selector.candidates()) {
    record.ratings.push_back({choices_.named(candidate.variant),
                              std::isfinite(candidate.predicted) ? candidate.predicted : 0,
                              candidate.measured, candidate.calls});
  }
  return record;
}

Explanation Tuner::explain(const std::vector<Accelerator*>& accelerators) const {
  Explanation explanation = explain_record(record());
  explanation.label = key_.label;
  explanation.from_database = restored_;
  explanation.last_variant = to_string(choices_.named(last_.variant));
  if (last_.accelerator_elements < last_.size) {
    explanation.last_host_threads = last_.variant.mode == Mode::one_thread ? 1 : key_.threads;
  }
  for (std::size_t i = 0; i < accelerators.size() && last_.accelerator_elements > 0; ++i) {
    const std::int64_t elements =
        accelerators.size() == 1 ? last_.accelerator_elements : model.last_elements[i];
    if (elements == 0) continue;
    const std::string& name = accelerators[i]->device->traits().name;
    explanation.last_accelerator += (explanation.last_shares.empty() ? "" : " + ") + name;
    explanation.last_shares.push_back({name, elements});
  }
  explanation.last_accelerator_elements = last_.accelerator_elements;
  explanation.last_seconds = last_.seconds;
  return explanation;
}

}  // namespace glinda::detail
