#pragma once

#include <chrono>
#include <glinda/mpi.hpp>
#include <thread>

#include "tests/api/helpers.hpp"

namespace glinda::test {

using mpi::Distribution;
using mpi::local;

inline bool is_last(const Distribution& shares) { return shares.rank() == shares.ranks() - 1; }

/// Has one rank seem very slow, until `rebalance` returns true. With a single rank, it never does.
template <class Rebalance>
bool shift_away_from(int slow_rank, Distribution& shares, const Rebalance& rebalance) {
  const std::int64_t before = shares.share(slow_rank).size();
  for (int call = 0; call < 40 && shares.ranks() > 1; ++call) {
    shares.run("wait", [&](mpi::Share) {
      std::this_thread::sleep_for(std::chrono::milliseconds(shares.rank() == slow_rank ? 8 : 1));
    });
    if (rebalance() && shares.share(slow_rank).size() < before) return true;
  }
  return false;
}

}  // namespace glinda::test
