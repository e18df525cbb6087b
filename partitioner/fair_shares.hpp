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
};

/// The jobs whose turn it is, in the order in which their rounds should end: all whose clocks are behind the
/// earliest such end. No job gets ahead by more than a round, so none starves.
std::vector<std::size_t> next_turns(std::span<const Claimant> jobs);

}  // namespace glinda
