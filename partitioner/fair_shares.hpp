#pragma once

#include <cstddef>
#include <span>
#include <vector>

namespace glinda {

/// A job in weighted fair queueing. Its clock counts the time that it was served, over its share.
struct Claimant {
  double clock = 0;
  /// How far its next round should move the clock; 0 if unknown.
  double next_round = 0;
  /// The rounds that it should need to reach its first target; 0 if it has, or if that is unknown.
  double rounds_to_target = 0;
};

/// A job within this many rounds of its first target may take its turns early.
inline constexpr double near_target_rounds = 64;

/// The jobs whose turn it is, in the order in which their rounds should end: all whose clocks are behind the
/// earliest such end, so that none starves. Jobs that are near their targets lend their turns to the one that
/// would get there first anyway. It then gets there sooner, and the others no later.
std::vector<std::size_t> next_turns(std::span<const Claimant> jobs);

/// How many more rounds reach `target`, if the quality goes on as a power of their number; 0 if it cannot
/// tell.
double rounds_to_reach(double target, double first_quality, double quality, double rounds);

}  // namespace glinda
