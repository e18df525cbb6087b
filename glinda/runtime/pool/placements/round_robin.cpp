// Each device in turn.

#include "glinda/placement.hpp"

namespace glinda {

Placement round_robin() {
  return [turn = std::size_t{0}](std::span<const Offer> offers) mutable {
    return turn++ % (offers.size() - (offers.back().device == "split" ? 1 : 0));
  };
}

}  // namespace glinda
