#pragma once

#include <cmath>
#include <string>
#include <vector>

#include "examples/feature_pipeline.hpp"

namespace glinda::bench {

struct Batch {
  int images;
  int side;

  std::string name() const { return std::to_string(images) + " images of " + std::to_string(side); }

  /// From a few blobs in an image to thousands.
  template <class Memory>
  std::vector<features::Image<Memory>> make() const {
    std::mt19937 random(side);
    std::vector<features::Image<Memory>> all;
    all.reserve(images);
    while (std::ssize(all) < images) {
      const double crowding = std::pow(std::uniform_real_distribution()(random), 3);
      all.emplace_back(side, static_cast<int>(3 + crowding * side * side / 60), random);
    }
    return all;
  }
};

inline constexpr Batch batches[]{{200, 96}, {48, 256}, {9, 720}, {3, 1500}};

}  // namespace glinda::bench
