#include "glinda/runtime/tuner.hpp"

#include <cmath>
#include <utility>

#include "partitioner/simulator.hpp"
#include "profiler/shape.hpp"

namespace glinda::detail {

Tuner::Tuner(const Site& site, const LoopKey& key, Choices choices, bool learns)
    : site_(site),
      name_(key.label.empty() ? site.functor->name() : key.label),
      key_{key.identity, std::string_view(name_).substr(0, key.label.size()), key.size_class, key.threads},
      choices_(std::move(choices)),
      selector_(choices_.first()),
      learns_(learns) {
  model.machine.threads = key.threads;
}

void Tuner::restore(const db::Record& record, std::int64_t size) {
  if (!record.profile.empty()) model.profile = record.profile.resized(size);
  model.machine.launch_seconds = record.launch_seconds;
  model.machine.device = record.device;
  model.scalar_ratio = record.scalar_ratio;
  calls_ = record.calls;
  restored_ = true;

  const std::optional<Variant> plan = choices_.find(record.plan);
  std::vector<Candidate> known;
  // Times from another size class say little here, so only the plan and the shape carry over from one.
  if (plan && db::size_class(record.elements) == key_.size_class) {
    const auto champion = std::ranges::find(record.ratings, record.plan, &db::Rating::variant);
    const double then = champion == record.ratings.end() ? 0
                        : champion->measured_seconds > 0 ? champion->measured_seconds
                                                         : champion->predicted_seconds;
    for (const db::Rating& rating : record.ratings) {
      if (const auto variant = choices_.find(rating.variant)) {
        known.push_back({*variant, rating.predicted_seconds, rating.measured_seconds, then});
      }
    }
  }
  selector_ = Selector(plan.value_or(selector_.champion()), std::move(known));
}

double Tuner::predict(Variant variant, const Selector& selector) const {
  const Variant champion = selector.champion();
  if (variant != choices_.in_mode(champion, variant.mode)) {
    if (variant.form == champion.form || model.scalar_ratio == 0) return 0;
    const double seconds = selector.measured(champion);
    return champion.form == 0 ? seconds * model.scalar_ratio : seconds / model.scalar_ratio;
  }
  if (!model.profile.empty()) return simulate(variant.mode, model.profile, model.machine);
  if (champion.mode != Mode::device || variant == champion) return 0;
  // The host has never run this loop, and may be far slower. Only a split may find out, and only if moving
  // the data would not by itself take longer than the call does now.
  const Machine& machine = model.machine;
  return variant.mode == Mode::split ? 4 * simulate_split({}, {}, machine).overhead : HUGE_VAL;
}

std::vector<Forecast> Tuner::forecasts(const Selector& selector) const {
  std::vector<Forecast> all;
  for (const Variant variant : choices_.around(selector.champion()))
    all.push_back({variant, predict(variant, selector)});
  return all;
}

void Tuner::finish(const Outcome& outcome) {
  last_ = outcome;
  ++calls_;
  seconds_ += outcome.seconds;
  if (learns_) learn(outcome);
  const Variant variant = next();
  if (variant == outcome.variant && variant.mode == Mode::one_thread && !is_exploring() &&
      outcome.seconds < 2e-6 && choices_.window(variant) == 0) {
    // The count varies, so that it cannot fall into step with a program that alternates between inputs.
    untimed_calls_ = 8 + static_cast<int>(static_cast<std::uint64_t>(calls_) * 0x9E3779B97F4A7C15U >> 61U);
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
      selector_.begin_stint(forecasts(selector_));
    }
  } else if (selector_.record(outcome.seconds)) {
    const Variant ran = selector_.current();
    selector_.conclude();
    if (ran == champion() && (ran.mode == Mode::blocks || ran.mode == Mode::one_thread)) {
      model.calibrate(ran.mode, selector_.measured(ran));
    }
    selector_.begin_stint(forecasts(selector_));
  }
}

Selector Tuner::concluded() const {
  Selector selector = selector_;
  if (!learns_) return selector;
  // One cold call, or half a trial, must not overrule what earlier stints measured.
  if (selector.current() == selector.champion()) selector.conclude();
  selector.adopt_best_forecast(forecasts(selector));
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
  record.device = model.machine.device;
  record.plan = choices_.named(selector.champion());
  for (const Candidate& candidate : selector.candidates()) {
    record.ratings.push_back({choices_.named(candidate.variant),
                              std::isfinite(candidate.predicted) ? candidate.predicted : 0,
                              candidate.measured});
  }
  return record;
}

Explanation Tuner::explain(std::string_view accelerator) const {
  const db::Record now = record();
  Explanation explanation;
  explanation.label = key_.label;
  explanation.elements = last_.size;
  explanation.calls = calls_;
  explanation.from_database = restored_;
  if (!now.profile.empty()) {
    explanation.shape = glinda::name(classify(now.profile));
    explanation.work_seconds = now.profile.load().work;
    explanation.longest_seconds = now.profile.load().longest;
  }
  explanation.plan = to_string(now.plan);
  for (const db::Rating& rating : now.ratings) {
    explanation.alternatives.push_back(
        {to_string(rating.variant), rating.predicted_seconds, rating.measured_seconds});
  }
  explanation.last_variant = to_string(choices_.named(last_.variant));
  if (last_.accelerator_elements < last_.size) {
    explanation.last_host_threads = last_.variant.mode == Mode::one_thread ? 1 : key_.threads;
  }
  if (last_.accelerator_elements > 0) explanation.last_accelerator = accelerator;
  explanation.last_accelerator_elements = last_.accelerator_elements;
  explanation.last_seconds = last_.seconds;
  return explanation;
}

}  // namespace glinda::detail
