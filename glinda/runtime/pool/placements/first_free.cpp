// The device that runs out of work first, however it suits the task.

#include <algorithm>

#include "glinda/placement.hpp"

namespace glinda {

Placement first_free() {
  return [](std::span<const Offer> offers) -> std::size_t {
    return std::ranges::min_element(offers, {}, &Offer::free_in) - offers.begin();
  };
}

}  // namespace glinda
