#include "kernels/sparse/sliced_matrix.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <numeric>

#include "kernels/sparse/host_views.hpp"

namespace glinda::sparse {
namespace {

/// Stands for the values of a matrix that has only ones.
struct One {};

template <class Value>
double times(const Value* values, std::int64_t entry, double x) {
  if constexpr (std::is_same_v<Value, One>) {
    return x;
  } else {
    return values[entry] * x;
  }
}

/// Inlined into its caller, this runs short of registers.
template <int lanes, class Column, class Value>
[[gnu::noinline]] void sum_lanes(const Column* columns, const Value* values, std::int64_t entry, int steps,
                                 const double* x, double* out) {
  std::array<double, lanes> sums{};
  for (; steps > 0; --steps, entry += lanes) {
    for (int lane = 0; lane < lanes; ++lane)
      sums[lane] += times(values, entry + lane, x[columns[entry + lane]]);
  }
  std::copy(sums.begin(), sums.end(), out);
}

/// Moves `wide` into `narrow` if that loses nothing.
template <class Wide, class Narrow>
void narrow_if_exact(std::vector<Wide>& wide, std::vector<Narrow>& narrow) {
  const auto fits = [](Wide value) {
    return std::abs(value) <= std::numeric_limits<Narrow>::max() && static_cast<Narrow>(value) == value;
  };
  if (!std::all_of(wide.begin(), wide.end(), fits)) return;
  narrow.assign(wide.begin(), wide.end());
  wide = std::vector<Wide>();
}

}  // namespace

SlicedMatrix::SlicedMatrix(const Matrix& matrix) {
  // Sorting over more rows would scatter the writes to y beyond the cache.
  constexpr std::size_t window = 4096;
  columns_.reserve(matrix.entries());
  values_.reserve(matrix.entries());
  std::vector<Piece> pieces;
  int partials = 0;
  for (int row = 0; row < matrix.rows; ++row) {
    const int end = matrix.starts[row + 1];
    if (end - matrix.starts[row] <= longest_piece) {
      pieces.push_back({matrix.starts[row], end - matrix.starts[row], row});
    } else {
      for (int first = matrix.starts[row]; first < end; first += pieces.back().length) {
        pieces.push_back({first, std::min(longest_piece, end - first), ~partials++});
      }
      long_rows_.push_back(row);
      partial_starts_.push_back(partials);
    }
    if (pieces.size() >= window) add_slices(matrix, pieces);
  }
  pieces.resize((pieces.size() + lanes - 1) / lanes * lanes, {0, 0, ~partials});
  add_slices(matrix, pieces);
  partials_.resize(partials + 1);

  renumber_columns(matrix.columns);
  narrow_if_exact(columns_, short_columns_);
  if (std::all_of(values_.begin(), values_.end(), [](double value) { return value == 1; }))
    values_ = std::vector<double>();
  narrow_if_exact(values_, short_values_);
}

void SlicedMatrix::renumber_columns(int columns) {
  // Worth a pass over x only if x overflows a core's cache, and each of its values is used many times.
  if (columns <= 1 << 16 || columns_.size() < 8 * static_cast<std::size_t>(columns)) return;
  std::vector<int> uses(columns);
  for (const int column : columns_) ++uses[column];
  for (int column = 0; column < columns; ++column) {
    if (uses[column] > 0) original_columns_.push_back(column);
  }
  // By octave only, so that the copy still reads x in a few rising passes.
  std::stable_sort(original_columns_.begin(), original_columns_.end(),
                   [&](int a, int b) { return std::ilogb(uses[a]) > std::ilogb(uses[b]); });
  std::vector<int>& numbers = uses;
  for (int number = 0; number < std::ssize(original_columns_); ++number)
    numbers[original_columns_[number]] = number;
  for (int& column : columns_) column = numbers[column];
  renumbered_x_.resize(original_columns_.size());
}

void SlicedMatrix::add_slices(const Matrix& matrix, std::vector<Piece>& pieces) {
  const auto used = pieces.end() - static_cast<std::ptrdiff_t>(pieces.size() % lanes);
  std::stable_sort(pieces.begin(), used, [](const Piece& a, const Piece& b) { return a.length < b.length; });
  const auto add_entry = [&](int entry) {
    columns_.push_back(matrix.indices[entry]);
    values_.push_back(matrix.values[entry]);
  };
  for (auto slice = pieces.begin(); slice != used; slice += lanes) {
    const int common = slice->length;
    const bool ragged = slice[lanes - 1].length > common;
    const auto skips = [](const Piece& a, const Piece& b) {
      return a.target < 0 || b.target != a.target + 1;
    };
    slices_.push_back({static_cast<int>(columns_.size()), static_cast<std::uint8_t>(common), ragged,
                       !ragged && std::adjacent_find(slice, slice + lanes, skips) == slice + lanes,
                       slice->target});
    for (int step = 0; step < common; ++step) {
      for (int lane = 0; lane < lanes; ++lane) add_entry(slice[lane].first_entry + step);
    }
    for (int lane = 0; lane < lanes; ++lane) {
      for (int step = common; step < slice[lane].length; ++step) add_entry(slice[lane].first_entry + step);
      targets_.push_back(slice[lane].target);
      rests_.push_back(static_cast<std::uint8_t>(slice[lane].length - common));
    }
  }
  pieces.erase(pieces.begin(), used);
}

template <class Column, class Value>
void SlicedMatrix::run_slices(const Column* columns, const Value* values, const double* x, double* y) {
  const auto body = [=, slices = slices_.data(), targets = targets_.data(), rests = rests_.data(),
                     partials = partials_.data()](int number) {
    const Slice slice = slices[number];
    const std::int64_t first_lane = std::int64_t{number} * lanes;
    std::array<double, lanes> sums;
    sum_lanes<lanes>(columns, values, slice.first_entry, slice.common, x,
                     slice.plain ? y + slice.first_row : sums.data());
    if (slice.plain) return;
    int entry = slice.first_entry + lanes * slice.common;
    for (int lane = 0; lane < lanes; ++lane) {
      double sum = sums[lane];
      for (int rest = slice.ragged ? rests[first_lane + lane] : 0; rest > 0; --rest, ++entry)
        sum += times(values, entry, x[columns[entry]]);
      const int target = targets[first_lane + lane];
      *(target >= 0 ? y + target : partials + ~target) = sum;
    }
  };
  glinda::parallel_for("spmv slices", HostRange(0, static_cast<int>(slices_.size())), body);
}

void SlicedMatrix::multiply(const double* x, double* y) {
  if (!original_columns_.empty()) {
    glinda::parallel_for(
        "spmv renumber", HostRange(0, static_cast<int>(original_columns_.size())),
        [x, from = original_columns_.data(), to = renumbered_x_.data()](int i) { to[i] = x[from[i]]; });
    x = renumbered_x_.data();
  }
  const auto with_columns = [&](const auto* columns) {
    if (!values_.empty()) return run_slices(columns, values_.data(), x, y);
    if (!short_values_.empty()) return run_slices(columns, short_values_.data(), x, y);
    run_slices(columns, static_cast<const One*>(nullptr), x, y);
  };
  columns_.empty() ? with_columns(short_columns_.data()) : with_columns(columns_.data());
  glinda::parallel_for("spmv long rows", HostRange(0, static_cast<int>(long_rows_.size())), [this, y](int i) {
    y[long_rows_[i]] =
        std::reduce(partials_.begin() + partial_starts_[i], partials_.begin() + partial_starts_[i + 1]);
  });
}

std::size_t SlicedMatrix::bytes() const {
  const auto size = [](const auto& vector) { return vector.size() * sizeof(vector.front()); };
  const auto scattered =
      std::count_if(slices_.begin(), slices_.end(), [](const Slice& slice) { return !slice.plain; });
  return size(slices_) + scattered * lanes * sizeof(int) + size(original_columns_) + 2 * size(renumbered_x_) +
         size(short_columns_) + size(columns_) + size(short_values_) + size(values_);
}

}  // namespace glinda::sparse
