#pragma once

#include <string>

#include "kernels/flyover/job.hpp"

// Each returns an SVG.

namespace glinda::acoustic {

/// The level against time at the first few receivers.
std::string history_picture(const flyover::Job& job, const flyover::Result& result);

/// Maps of LAmax and SEL, with the track and the receivers.
std::string footprint_picture(const flyover::Job& job, const flyover::Result& result);

/// The rays from where the aircraft is loudest at the first receiver, or else from the middle of the track.
std::string rays_picture(const flyover::Job& job, const flyover::Result& result);

}  // namespace glinda::acoustic
