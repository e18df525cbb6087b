#include "partitioner/interference.hpp"

#include <numeric>

namespace glinda {
namespace {

constexpr Interference::Kind nobody = ~Interference::Kind{0};
constexpr std::size_t max_estimates = 1 << 16;
/// Enough to replace all that an estimate holds, and for caches to settle.
constexpr int trial_samples = Estimate::window;
constexpr int max_trial_tasks = 64;
constexpr double trial_share = 0.01;

std::uint64_t pair_key(Interference::Kind kind, Interference::Kind neighbour) {
  return std::uint64_t{kind} << 32U | neighbour;
}

/// Beyond this factor, a change is not the drift of a busy machine.
bool is_far(double rate, double other) { return rate > 1.5 * other || other > 1.5 * rate; }

}  // namespace

const Estimate* Interference::find(Kind kind, Kind neighbour) const {
  const auto found = estimates_.find(pair_key(kind, neighbour));
  return found != estimates_.end() && found->second.count() >= 2 ? &found->second : nullptr;
}

void Interference::note_beside(Kind kind, Kind neighbour, double seconds) {
  if (estimates_.size() >= max_estimates) {
    estimates_.clear();
    settled_.clear();
  }
  estimates_[pair_key(kind, neighbour)].add(seconds);
  if (const auto owed = owed_.find(pair_key(kind, neighbour)); owed != owed_.end()) --owed->second;
}

void Interference::note_alone(Kind kind, double seconds) { note_beside(kind, nobody, seconds); }

bool Interference::is_owed(Kind kind, Kind neighbour) {
  return tasks_until_trial_ <= 0 &&
         owed_.try_emplace(pair_key(kind, neighbour), trial_samples).first->second > 0;
}

void Interference::note_end() {
  // A trial begins with the first question after it is due.
  if (tasks_until_trial_ <= 0 && owed_.empty()) return;
  --tasks_until_trial_;
  const bool paid = std::ranges::all_of(owed_, [](const auto& owed) { return owed.second <= 0; });
  if (tasks_until_trial_ < 0 && (paid || tasks_until_trial_ <= -max_trial_tasks)) end_trial();
}

void Interference::end_trial() {
  double worst_loss = 0;
  for (const auto& [pair, loss] : on_trial_) {
    worst_loss = std::max(worst_loss, loss);
    const std::optional<Progress> latest = latest_progress(pair);
    if (!latest) continue;
    const auto [entry, is_first] = settled_.try_emplace(pair, *latest);
    Progress& settled = entry->second;
    settled = is_first || is_far(settled.rate, latest->rate)
                  ? *latest
                  : Progress{std::midpoint(settled.rate, latest->rate),
                             std::hypot(settled.doubt, latest->doubt) / 2};
  }
  tasks_until_trial_ =
      static_cast<int>(std::clamp(-tasks_until_trial_ * worst_loss / trial_share, 32.0, 1e6));
  on_trial_.clear();
  owed_.clear();
}

double Interference::slowdown(Kind kind, Kind neighbour) const {
  const Estimate* alone = find(kind, nobody);
  const Estimate* beside = find(kind, neighbour);
  return alone != nullptr && beside != nullptr ? beside->value() / alone->value() : 1;
}

std::optional<Interference::Progress> Interference::latest_progress(Pair pair) const {
  const auto [first, second] = pair;
  Progress progress{0.5 / slowdown(first, second) + 0.5 / slowdown(second, first)};
  for (const Estimate* estimate :
       {find(first, second), find(second, first), find(first, nobody), find(second, nobody)}) {
    if (estimate == nullptr) return std::nullopt;
    progress.doubt += 0.25 * estimate->doubt();
  }
  return progress;
}

bool Interference::runs_together(Kind first, Kind second) {
  if (find(first, second) == nullptr || find(second, first) == nullptr) return true;
  const Pair pair = std::minmax(first, second);
  Progress progress = latest_progress(pair).value_or(Progress());
  if (const auto settled = settled_.find(pair);
      settled != settled_.end() && !is_far(settled->second.rate, progress.rate))
    progress = settled->second;
  // Such loops cannot fill the device alone. If that changes, it shows in their times together.
  if (progress.rate > 1.5) return true;
  const bool together = progress.rate * (1 + 1.5 * progress.doubt) > 0.99;
  const bool first_is_owed = is_owed(first, together ? nobody : second);
  const bool on_trial = is_owed(second, together ? nobody : first) || first_is_owed;
  if (on_trial) on_trial_[pair] = std::max({progress.rate - 1, 1 / progress.rate - 1, progress.doubt, 0.03});
  return together != on_trial;
}

}  // namespace glinda
