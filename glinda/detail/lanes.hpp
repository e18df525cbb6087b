#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <type_traits>
#include <utility>

#include "glinda/detail/kokkos_compat.hpp"
#include "glinda/detail/worker.hpp"

namespace glinda::detail {

/// Starting and finishing an element is counted as this many steps.
inline constexpr std::int64_t steps_per_element = 2;

/// Runs a claim's elements to their ends, one at a time.
template <class Stepper>
void step_singly(const Stepper& stepper, Worker& worker, const Claim& claim) {
  std::int64_t steps = (claim.end - claim.begin) * (steps_per_element + 1);
  for (std::int64_t position = claim.begin; position < claim.end; ++position) {
    auto state = stepper.start(position);
    while (stepper.step(state)) ++steps;
    stepper.finish(position, state);
  }
  worker.count_steps(claim.account, steps);
}

/// Steps many elements side by side, and refills a lane as soon as its element ends.
/// States are stored word by word, so that the compiler sees one array per member and vectorises step().
/// Lanes [0, live_) are always busy: no ended or unstarted state is ever stepped.
template <class Stepper>
class Lanes {
 public:
  Lanes(const Stepper& stepper, Worker& worker) : stepper_(stepper), worker_(worker) {}

  void run() {
    while (live_ < width && start(live_)) ++live_;
    while (live_ > 0) {
      // Highest lane first, so that a lane moved down into a gap is never one that has ended.
      for (std::uint32_t ended = sweep_until_one_ends(); ended != 0;) {
        const int lane = width - 1 - std::countl_zero(ended);
        ended ^= 1U << lane;
        finish(lane);
        if (!start(lane)) move(--live_, lane);
      }
    }
    settle();
  }

 private:
  using State = decltype(std::declval<const Stepper&>().start(0));
  static_assert(std::is_trivially_copyable_v<State> && std::is_default_constructible_v<State>,
                "glinda::parallel_steps: the state must be plain data; keep Views in the stepper");

  using Word = std::conditional_t<sizeof(State) % 4 != 0, std::uint8_t,
                                  std::conditional_t<alignof(State) >= 8, std::uint64_t, std::uint32_t>>;
  static constexpr std::size_t words = sizeof(State) / sizeof(Word);
  /// Several vectors' worth, because a step is mostly a chain of dependent instructions.
  static constexpr int width = 32;

  GLINDA_ALWAYS_INLINE State load(int lane) const {
    State state;
    GLINDA_UNROLL
    for (std::size_t word = 0; word < words; ++word) {
      std::memcpy(reinterpret_cast<char*>(&state) + word * sizeof(Word), &states_[word][lane], sizeof(Word));
    }
    return state;
  }

  GLINDA_ALWAYS_INLINE void store(int lane, const State& state) {
    GLINDA_UNROLL
    for (std::size_t word = 0; word < words; ++word) {
      // Through a Word, because a store of raw bytes might alias the stepper, and force it to be read again.
      Word value;
      std::memcpy(&value, reinterpret_cast<const char*>(&state) + word * sizeof(Word), sizeof(Word));
      states_[word][lane] = value;
    }
  }

  GLINDA_ALWAYS_INLINE void step(const Stepper& stepper, int lane) {
    State state = load(lane);
    going_[lane] = stepper.step(state) ? 1 : 0;
    store(lane, state);
  }

  /// Returns one bit for each lane whose element has ended.
  GLINDA_VECTOR_LOOP std::uint32_t sweep_until_one_ends() {
    const Stepper& stepper = stepper_;
    const int live = live_;
    std::uint32_t all_going = 1;
    while (all_going != 0) {
      GLINDA_SIMD
      for (int lane = 0; lane < live; ++lane) step(stepper, lane);
      for (int lane = 0; lane < live; ++lane) all_going &= going_[lane];
      ++sweeps_;
    }
    std::uint32_t ended = 0;
    for (int lane = 0; lane < live; ++lane) ended |= (going_[lane] ^ 1U) << lane;
    return ended;
  }

  bool start(int lane) {
    while (!claim_) {
      if (drained_) return false;
      claim_ = worker_.next();
      drained_ = !claim_;
      if (claim_.sample) step_singly(stepper_, worker_, std::exchange(claim_, {}));
    }
    elements_[lane] = {claim_.begin, sweeps_, claim_.account};
    store(lane, stepper_.start(claim_.begin++));
    return true;
  }

  void finish(int lane) {
    const Element& element = elements_[lane];
    stepper_.finish(element.position, load(lane));
    if (element.account != account_) settle();
    account_ = element.account;
    unsettled_steps_ += sweeps_ - element.first_sweep + steps_per_element;
  }

  void move(int from, int to) {
    elements_[to] = elements_[from];
    store(to, load(from));
  }

  void settle() {
    if (unsettled_steps_ > 0) worker_.count_steps(account_, std::exchange(unsettled_steps_, 0));
  }

  struct Element {
    std::int64_t position;
    std::int64_t first_sweep;
    int account;
  };

  alignas(64) Word states_[words][width];
  /// Narrower than a double, which makes the compiler interleave two vectors of states.
  alignas(64) std::uint32_t going_[width];
  Element elements_[width];
  const Stepper& stepper_;
  Worker& worker_;
  Claim claim_;
  std::int64_t sweeps_ = 0;
  std::int64_t unsettled_steps_ = 0;
  int account_ = 0;
  int live_ = 0;
  bool drained_ = false;
};

}  // namespace glinda::detail
