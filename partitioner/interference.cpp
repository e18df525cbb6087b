#include "partitioner/interference.hpp"

namespace glinda {
namespace {

constexpr Interference::Kind nobody = ~Interference::Kind{0};
constexpr std::size_t max_estimates = 1 << 16;
constexpr int trial_tasks = 8;
constexpr double trial_share = 0.005;

std::uint64_t pair_key(Interference::Kind kind, Interference::Kind neighbour) {
  return std::uint64_t{kind} << 32U | neighbour;
}

}  // namespace

const Estimate* Interference::find(Kind kind, Kind neighbour) const {
  const auto found = estimates_.find(pair_key(kind, neighbour));
  return found != estimates_.end() && found->second.count() >= 2 ? &found->second : nullptr;
}

void Interference::note_beside(Kind kind, Kind neighbour, double seconds) {
  if (estimates_.size() >= max_estimates) estimates_.clear();
  estimates_[pair_key(kind, neighbour)].add(seconds);
}

void Interference::note_alone(Kind kind, double seconds) { note_beside(kind, nobody, seconds); }

void Interference::note_end() {
  if (--tasks_until_trial_ > -trial_tasks) return;
  tasks_until_trial_ = static_cast<int>(std::clamp(trial_tasks * trial_loss_ / trial_share, 32.0, 1e6));
  trial_loss_ = 0;
}

double Interference::slowdown(Kind kind, Kind neighbour) const {
  const Estimate* alone = find(kind, nobody);
  const Estimate* beside = find(kind, neighbour);
  return alone != nullptr && beside != nullptr ? beside->value() / alone->value() : 1;
}

bool Interference::runs_together(Kind first, Kind second) {
  const bool on_trial = tasks_until_trial_ <= 0;
  const std::array measured{find(first, second), find(second, first), find(first, nobody),
                            find(second, nobody)};
  if (measured[0] == nullptr || measured[1] == nullptr) return true;
  if (measured[2] == nullptr || measured[3] == nullptr) return !on_trial;
  // Each has half of the device. This is how fast they get on, where one after the other would be 1.
  const double progress = 0.5 / slowdown(first, second) + 0.5 / slowdown(second, first);
  double doubt = 0;
  for (const Estimate* estimate : measured) doubt += 0.25 * estimate->doubt();
  const bool together = progress * (1 + 2 * doubt) > 0.98;
  if (on_trial) trial_loss_ = std::max({trial_loss_, progress - 1, 1 / progress - 1, doubt, 0.05});
  return together != on_trial;
}

}  // namespace glinda
