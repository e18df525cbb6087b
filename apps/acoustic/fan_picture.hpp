#pragma once

#include <string>

#include "kernels/rays/tracer.hpp"

namespace glinda::acoustic {

/// An SVG of a traced fan: some of its rays, coloured by their cost, above the cost of every launch angle.
std::string fan_picture(const rays::Tracer& tracer, const rays::Fan& fan, double top_m);

}  // namespace glinda::acoustic
