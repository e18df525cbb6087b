#pragma once

#include <string>

#include "kernels/flyover/job.hpp"

namespace glinda::acoustic {

/// In decibels, and never below -200, which stands for silence.
double level_of(double energy);

std::string levels_csv(const flyover::Job& job, const flyover::Result& result);
std::string history_csv(const flyover::Job& job, const flyover::Result& result, bool with_bands);
std::string eigenrays_csv(const flyover::Job& job, const flyover::Result& result);
std::string footprint_csv(const flyover::Job& job, const flyover::Result& result);

}  // namespace glinda::acoustic
