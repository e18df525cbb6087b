#pragma once

#include <cstdint>
#include <filesystem>

#include "kernels/sparse/matrix.hpp"

namespace glinda::sparse {

/// Half of what an int can count, since symmetry doubles the entries.
inline constexpr std::int64_t max_stored_entries = 1'000'000'000;
inline constexpr std::int64_t max_dimension = 500'000'000;

/// Reads a Matrix Market file or a SNAP edge list, gzipped or not. Throws std::runtime_error, naming the
/// cause.
Matrix read_matrix(const std::filesystem::path& file);

}  // namespace glinda::sparse
