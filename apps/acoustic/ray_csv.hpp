#pragma once

#include <span>
#include <string>

#include "kernels/rays/ray.hpp"

namespace glinda::acoustic {

/// A header and one row a ray. Range and time are given for a ground hit only.
std::string ray_csv(std::span<const double> launch_deg, std::span<const rays::Ray> rays);

}  // namespace glinda::acoustic
