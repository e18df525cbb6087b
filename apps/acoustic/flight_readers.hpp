#pragma once

#include <filesystem>
#include <vector>

#include "apps/acoustic/profile_reader.hpp"
#include "kernels/flyover/job.hpp"

// The readers throw std::runtime_error, naming the file, the line and the cause.

namespace glinda::acoustic {

/// The points of a track, in order of time, joined by straight lines. Their velocities are not set.
using Trajectory = std::vector<flyover::Emission>;

Trajectory read_trajectory(const std::filesystem::path& file);
/// A twin jet's departure toward the east, from just after lift-off.
Trajectory built_in_trajectory();

/// The energy in each band, 1 m from the source.
flyover::Bands read_spectrum(const std::filesystem::path& file, Notes& notes);
/// The broad hump of jet noise, with a lesser one for the fan. It is of no particular aircraft.
flyover::Bands built_in_spectrum();

/// `height_m` is for a file without heights.
std::vector<flyover::Receiver> read_receivers(const std::filesystem::path& file, double height_m);

}  // namespace glinda::acoustic
