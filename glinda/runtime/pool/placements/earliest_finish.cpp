// The device on which the task should end first, transfers counted.

#include <algorithm>

#include "glinda/placement.hpp"

namespace glinda {

Placement earliest_finish() {
  return [](std::span<const Offer> offers) -> std::size_t {
    const auto end = [](const Offer& offer) { return offer.free_in + offer.transfer + offer.run; };
    return std::ranges::min_element(offers, {}, end) - offers.begin();
  };
}

}  // namespace glinda
